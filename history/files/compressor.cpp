#include "history/files/compressor.hpp"

#include <algorithm>
#include <limits>

#include "core/errors.hpp"
#include "core/files.hpp"
#include "core/text.hpp"

namespace landio {

void Compressor::add(const std::vector<std::string>& paths, int deflate_level,
                     std::int64_t steps_per_file) {
  // Up to this many files are compressed side by side, which bounds the extra space on disk.
  constexpr int most_at_once = 8;
  const int workers = std::min(comm_.size(), most_at_once);
  Job job{
      {}, deflate_level, steps_per_file * std::max<std::int64_t>(workers / std::ssize(paths), 1)};
  for (const std::string& path : paths) {
    if (files_seen_++ % workers * comm_.size() / workers == comm_.rank()) job.paths.push_back(path);
  }
  if (!job.paths.empty()) jobs_.push_back(std::move(job));
}

std::int64_t Compressor::work_on_file(Job& job, std::int64_t bytes) {
  const std::string& path = job.paths.front();
  bool done = true;
  const auto error = attempt_alone([&] {
    if (!current_ && !file_exists(path)) return;  // It was archived meanwhile.
    const std::int64_t left = current_ ? bytes : std::min(bytes, 2 * file_size(path));
    if (!current_) current_.emplace(path).begin_compressed(job.deflate_level);
    done = current_->advance(bytes);
    if (done) bytes = left;
  });
  if (error) failures_.push_back(fmt::format("{} stays uncompressed: {}", path, error->what()));
  if (done) {
    current_.reset();
    job.paths.pop_front();
  }
  return bytes;
}

void Compressor::work(bool to_the_end) {
  Job& job = jobs_.front();
  if (job.slice_bytes == 0) {
    std::int64_t total = 0;
    for (const std::string& path : job.paths) attempt([&] { total += file_size(path); });
    // Copying and verifying each take the files' size, and should end before the next turn.
    job.slice_bytes = std::max<std::int64_t>(total * 5 / 2 / job.steps, 1 << 20);
  }
  std::int64_t bytes = to_the_end ? std::numeric_limits<std::int64_t>::max() : job.slice_bytes;
  while (bytes > 0 && !job.paths.empty()) bytes -= work_on_file(job, bytes);
  if (job.paths.empty()) jobs_.pop_front();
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
  while (jobs_.size() > 2) work(true);
  if (!jobs_.empty()) work(false);
  report_failures();
}

void Compressor::finish() {
  while (!jobs_.empty()) work(true);
  report_failures();
}

}  // namespace landio
