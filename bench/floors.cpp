#include "bench/floors.hpp"

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <bit>
#include <cerrno>
#include <span>
#include <system_error>

#include "core/errors.hpp"
#include "core/files.hpp"

namespace landio::bench {
namespace {

class PlainWrite : public Contender {
 public:
  PlainWrite(const Bench& bench, std::int64_t bytes, std::size_t buffer_bytes, Sync sync)
      : bench_(bench),
        folder_(bench),
        path_(path_in(folder_.path(), "floor")),
        buffer_(buffer_bytes, 'x'),
        bytes_(bytes),
        first_(bytes * bench.comm().rank() / bench.comm().size()),
        end_(bytes * (bench.comm().rank() + 1) / bench.comm().size()),
        sync_(sync) {}

  double run() override {
    std::optional<Error> error;
    const double seconds = bench_.seconds_in([&] { error = attempt([&] { write_share(); }); });
    bench_.comm().agree(error);
    return seconds;
  }

  void check(Report& details) override {
    bench_.comm().together([&] {
      bool right = file_size(path_) == bytes_;
      for (std::int64_t at = first_; right && at < end_; at += std::ssize(buffer_)) {
        right = buffer_.starts_with(read_at(path_, at, count_at(at)));
      }
      if (!right) fail(ErrorKind::bad_file, "'{}' does not hold what was written", path_);
    });
    details.set_number("file_bytes", static_cast<double>(bytes_));
  }

  void clean() override { folder_.clear(); }

 private:
  [[nodiscard]] std::int64_t count_at(std::int64_t offset) const {
    return std::min(end_ - offset, std::int64_t{std::ssize(buffer_)});
  }

  void write_share() const {
    const int file = open(path_.c_str(), O_WRONLY | O_CREAT, 0644);
    bool good = file >= 0;
    for (std::int64_t at = first_; good && at < end_;) {
      const std::int64_t written = pwrite(file, buffer_.data(), count_at(at), at);
      good = written > 0;
      at += written;
    }
    if (good && sync_ == Sync::yes) good = fsync(file) == 0;
    if (file >= 0 && close(file) != 0) good = false;
    if (!good) {
      fail(ErrorKind::io, "cannot write '{}': {}", path_, std::generic_category().message(errno));
    }
  }

  const Bench& bench_;
  Folder folder_;
  std::string path_;
  std::string buffer_;
  std::int64_t bytes_;
  std::int64_t first_;
  std::int64_t end_;
  Sync sync_;
};

// Sums of integers may be reordered, so these loops vectorise.
[[gnu::always_inline]] inline std::uint64_t bits_of(double value) {
  return std::bit_cast<std::uint64_t>(value);
}

#if defined(__x86_64__) && !defined(__clang__)  // Clang's clones lose inline functions.
[[gnu::target_clones("avx2", "default")]]
#endif
std::uint64_t
sum_of_bits(std::span<const double> values, bool in_quarters) {
  std::uint64_t sum = 0;
  // Several streams keep more of a core's prefetchers busy.
  const std::size_t quarter = in_quarters ? values.size() / 4 : 0;
  for (std::size_t i = 0; i < quarter; ++i) {
    sum += bits_of(values[i]) + bits_of(values[quarter + i]) + bits_of(values[2 * quarter + i]) +
           bits_of(values[3 * quarter + i]);
  }
  for (const double value : values.subspan(4 * quarter)) sum += bits_of(value);
  return sum;
}

class PlainRead : public Contender {
 public:
  PlainRead(const Bench& bench, const Model& model, bool in_quarters)
      : bench_(bench), model_(model), in_quarters_(in_quarters) {}

  double run() override {
    sum_ = 0;
    return bench_.seconds_in([&] {
      for (const auto& values : model_.values) sum_ += sum_of_bits(values, in_quarters_);
    });
  }

  void check(Report& /*details*/) override {
    bench_.comm().together([&] {
      std::uint64_t expected = 0;
      for (const auto& values : model_.values) {
        for (const double value : values) expected += bits_of(value);
      }
      if (sum_ != expected) fail(ErrorKind::internal, "it did not read every value");
    });
  }

 private:
  const Bench& bench_;
  const Model& model_;
  bool in_quarters_;
  std::uint64_t sum_ = 0;
};

}  // namespace

Entry write_floor(const Bench& bench, std::int64_t bytes, std::int64_t trial_bytes, Sync sync) {
  return {"floor",
          [=, &bench](const Choice& choice, Size size) {
            return std::make_unique<PlainWrite>(bench, size == Size::full ? bytes : trial_bytes,
                                                std::stoul(choice.at("buffer_bytes")), sync);
          },
          {{"buffer_bytes", {"1048576", "262144", "4194304"}}}};
}

// A virtual machine hands a part of its free pages back every two seconds, and a page that has to
// be fetched again costs more than writing it. The surplus outlasts two such losses.
void warm_free_pages(const Bench& bench, std::int64_t bytes) {
  const std::size_t share = 3 * bytes / bench.comm().size();
  void* pages = mmap(nullptr, share, PROT_READ | PROT_WRITE,
                     MAP_PRIVATE | MAP_ANONYMOUS | MAP_POPULATE, -1, 0);
  MPI_Barrier(bench.comm().handle());
  if (pages != MAP_FAILED) munmap(pages, share);
}

Entry read_floor(const Bench& bench, const Model& model) {
  return {"floor",
          [&](const Choice& choice, Size) {
            return std::make_unique<PlainRead>(bench, model, choice.at("streams") == "4");
          },
          {{"streams", {"1", "4"}}}};
}

}  // namespace landio::bench
