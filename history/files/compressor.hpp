#pragma once

#include <deque>
#include <optional>
#include <string>
#include <vector>

#include "decomp/communicator.hpp"
#include "pio_bridge/serial/replacement.hpp"

namespace landio {

/// Compresses finished files a slice per step, each on the next rank in turn, so that no step
/// waits for a whole file. Every rank must be told of the same files in the same order.
/// A file that cannot be compressed stays as it is, with a warning: no data is lost by that.
class Compressor {
 public:
  Compressor(const Communicator& comm, const LogSink& log) : comm_(comm), log_(log) {}

  /// The tape finishes such files every `steps_per_file` steps.
  void add(const std::vector<std::string>& paths, int deflate_level, std::int64_t steps_per_file);
  /// These two are collective.
  void advance();
  void finish();

 private:
  /// This rank's share of files that were finished together.
  struct Job {
    std::deque<std::string> paths;
    int deflate_level;
    std::int64_t steps;
    std::int64_t slice_bytes = 0;
  };
  /// Returns the bytes of work that it did.
  std::int64_t work_on_file(Job& job, std::int64_t bytes);
  void work(bool to_the_end);
  void report_failures();

  const Communicator& comm_;
  const LogSink& log_;
  std::vector<std::string> failures_;
  std::int64_t files_seen_ = 0;
  std::deque<Job> jobs_;
  std::optional<Replacement> current_;
};

}  // namespace landio
