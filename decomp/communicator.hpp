#pragma once

#include <algorithm>
#include <chrono>
#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "core/errors.hpp"
#include "landio/mpi_comm.h"
#include "landio/options.hpp"

namespace landio {

/// How long a rank whose I/O failed waits for ranks that MPI-IO may have stranded.
struct ErrorTimeout {
  std::chrono::seconds limit{60};
  LogSink log{};
};

struct Message {
  int rank = 0;
  char* data = nullptr;
  int bytes = 0;
};

/// Owns an MPI communicator. Every method but rank, size, handle and the static ones is collective.
/// With one rank it sends nothing, and in a serial build it calls no MPI at all.
class Communicator {
 public:
  enum class Operation { sum, minimum, maximum, bit_or };

  static bool mpi_has_ended();
  /// Ends the job of `comm`, or else this process.
  [[noreturn]] static void abort(std::optional<MPI_Comm> comm);

  /// This rank alone. It makes no MPI call, so any thread may use it.
  Communicator() = default;
  /// Duplicates `comm`.
  explicit Communicator(MPI_Comm comm);
  Communicator(Communicator&& other) noexcept;
  Communicator(const Communicator&) = delete;
  Communicator& operator=(const Communicator&) = delete;
  Communicator& operator=(Communicator&&) = delete;
  ~Communicator();

  /// The ranks that pass true get a communicator of their own.
  [[nodiscard]] std::optional<Communicator> subset(bool member) const;
  /// The ranks that pass the same number get a communicator of their own.
  [[nodiscard]] Communicator split(int group) const;
  /// The ranks that share this rank's memory.
  [[nodiscard]] Communicator node() const;

  [[nodiscard]] MPI_Comm handle() const { return comm_; }
  [[nodiscard]] int rank() const { return rank_; }
  [[nodiscard]] int size() const { return size_; }
  [[nodiscard]] bool is_root() const { return rank_ == 0; }

  /// If any rank has an error, all throw that of the lowest such rank. If all give a `timeout`, a
  /// rank with an error aborts the job if the others do not arrive in time.
  void agree(const std::optional<Error>& error, const ErrorTimeout* timeout = nullptr) const;
  /// Runs `local`, which must not communicate, and fails on all ranks if it throws on any.
  void together(const std::function<void()>& local) const;
  /// Runs `local` on rank 0 alone, and fails on all ranks if it throws.
  void on_root(const std::function<void()>& local) const;
  /// Gives every rank what `local` returns, or throws, on rank 0.
  [[nodiscard]] std::string from_root(const std::function<std::string()>& local) const;
  /// The same for texts without zero bytes.
  [[nodiscard]] std::vector<std::string> list_from_root(
      const std::function<std::vector<std::string>()>& local) const;
  /// The same for plain values.
  template <class T>
  [[nodiscard]] std::vector<T> values_from_root(
      const std::function<std::vector<T>()>& local) const {
    static_assert(std::is_trivially_copyable_v<T>);
    const std::string bytes = from_root([&] {
      const std::vector<T> values = local();
      const auto* first = reinterpret_cast<const char*>(values.data());
      return std::string(first, first + values.size() * sizeof(T));
    });
    std::vector<T> values(bytes.size() / sizeof(T));
    std::copy(bytes.begin(), bytes.end(), reinterpret_cast<char*>(values.data()));
    return values;
  }
  void broadcast(std::string& bytes, int root = 0) const;
  /// Gives every rank the texts of all, one for each rank that has any.
  [[nodiscard]] std::vector<std::string> lines_of_all(std::vector<std::string> own) const;
  [[nodiscard]] bool all_same(std::uint64_t value) const;
  /// Throws a usage error that shows the first difference, unless all ranks have the same lines.
  void require_same(const std::vector<std::string>& lines) const;

  /// These work in place, element by element. Sums wrap around.
  void sum(std::span<std::uint64_t> values) const;
  void sum(std::span<std::int64_t> values) const;
  void minimum(std::span<std::int64_t> values) const;
  void minimum(std::span<double> values) const;
  void maximum(std::span<double> values) const;
  void sum_over_lower_ranks(std::span<std::int64_t> values) const;
  [[nodiscard]] std::vector<std::int64_t> gather_to_all(std::int64_t value) const;

  using ListsByRank = std::map<int, std::vector<std::int64_t>>;
  /// Delivers each list to the rank that is its key, and returns the lists sent here, by sender.
  /// No rank needs to know who will write to it, nor holds anything per rank of the job.
  [[nodiscard]] ListsByRank deliver(const ListsByRank& outgoing) const;
  /// Sends and receives all of these, at most one each way per pair of ranks. In a large job a
  /// sender waits until its receiver asks, so that few messages are in flight to a rank.
  void exchange(std::span<const Message> sends, std::span<const Message> receives) const;

 private:
  struct Adopt {};
  template <class Make>
  Communicator(Adopt, const Make& make);
  template <class Call>
  void with_others(const Call& call) const;
  template <class T>
  void reduce(std::span<T> values, Operation operation) const;

  MPI_Comm comm_{};
  bool owns_ = false;
  int rank_ = 0;
  int size_ = 1;
};

}  // namespace landio
