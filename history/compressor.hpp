#pragma once

#include <deque>
#include <optional>
#include <string>

#include "decomp/communicator.hpp"
#include "pio_bridge/compression.hpp"

namespace landio {

/// Compresses finished files a slice per step, each on the next rank in turn, so that no step
/// waits for a whole file. Every rank must be told of the same files in the same order.
/// It never communicates, and throws only on the rank whose file failed.
class Compressor {
 public:
  explicit Compressor(const Communicator& comm) : comm_(comm) {}

  /// The tape finishes a file every `steps_per_file` steps.
  void add(const std::string& path, int deflate_level, std::int64_t steps_per_file);
  void advance();
  void finish();

 private:
  struct File {
    std::string path;
    int deflate_level;
    std::int64_t steps;
  };
  void work(bool to_the_end);

  const Communicator& comm_;
  std::int64_t files_seen_ = 0;
  std::deque<File> files_;
  std::optional<Compression> current_;
  std::int64_t slice_bytes_ = 0;
};

}  // namespace landio
