#include "history/files/compressor.hpp"

#include <algorithm>
#include <limits>

#include "core/errors.hpp"
#include "core/files.hpp"
#include "core/text.hpp"

namespace landio {

void Compressor::add(const std::string& path, int deflate_level, std::int64_t steps_per_file) {
  // Up to this many files are compressed side by side, which bounds the extra space on disk.
  constexpr int most_at_once = 8;
  const int workers = std::min(comm_.size(), most_at_once);
  if (files_seen_++ % workers * comm_.size() / workers != comm_.rank()) return;
  files_.push_back({path, deflate_level, steps_per_file * workers});
}

void Compressor::work(bool to_the_end) {
  const File& file = files_.front();
  bool done = true;
  const auto error = attempt_alone([&] {
    if (!current_) {
      if (!file_exists(file.path)) return;  // It was archived meanwhile.
      current_.emplace(file.path).begin_compressed(file.deflate_level);
      // Copying and verifying each take the file's size, and should end before the next turn.
      slice_bytes_ = std::max<std::int64_t>(file_size(file.path) * 5 / 2 / file.steps, 1 << 20);
    }
    done = current_->advance(to_the_end ? std::numeric_limits<std::int64_t>::max() : slice_bytes_);
  });
  if (error)
    failures_.push_back(fmt::format("{} stays uncompressed: {}", file.path, error->what()));
  if (done) {
    current_.reset();
    files_.pop_front();
  }
}

// Each agreement brings the failures of one rank to the root.
void Compressor::report_failures() {
  while (true) {
    const std::string own = joined(failures_, "\n");
    const auto first = attempt_alone([&] {
      comm_.agree(own.empty() ? std::nullopt : std::optional(Error(ErrorKind::io, own)));
    });
    if (!first) return;
    log_(Severity::warning, first->what());
    if (own == first->what()) failures_.clear();
  }
}

void Compressor::advance() {
  while (files_.size() > 2) work(true);
  if (!files_.empty()) work(false);
  report_failures();
}

void Compressor::finish() {
  while (!files_.empty()) work(true);
  report_failures();
}

}  // namespace landio
