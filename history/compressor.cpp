#include "history/compressor.hpp"

#include <algorithm>
#include <limits>

#include "core/files.hpp"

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
  bool done = true;  // A file that fails is given up, and stays as it is.
  const auto error = attempt([&] {
    if (!current_) {
      if (!file_exists(file.path)) return;  // It was archived meanwhile.
      current_.emplace(file.path, file.deflate_level);
      // Copying and verifying each take the file's size, and should end before the next turn.
      slice_bytes_ = std::max<std::int64_t>(file_size(file.path) * 5 / 2 / file.steps, 1 << 20);
    }
    done = current_->advance(to_the_end ? std::numeric_limits<std::int64_t>::max() : slice_bytes_);
  });
  if (done) {
    current_.reset();
    files_.pop_front();
  }
  if (error) throw Error(*error);
}

void Compressor::advance() {
  while (files_.size() > 2) work(true);
  if (!files_.empty()) work(false);
}

void Compressor::finish() {
  while (!files_.empty()) work(true);
}

}  // namespace landio
