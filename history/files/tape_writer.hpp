#pragma once

#include <optional>
#include <string>
#include <vector>

#include "history/files/tape_layout.hpp"
#include "model/tape_files.hpp"
#include "pio_bridge/parallel/output_file.hpp"
#include "pio_bridge/serial/file_watch.hpp"

namespace landio {

/// All that writing a record needs. It owns its values, so the host may go on meanwhile.
struct Record {
  Interval interval;
  std::string path;
  std::int64_t index = 0;  ///< Within the file.
  bool fills_file = false;
  TapeSums sums{};
  /// For a file's first record.
  TapeSums constants{};
  bool first_file = false;           ///< Of the tape, over all jobs of the run.
  std::optional<Weights> weights{};  ///< For a vector tape. They replace any in the file.
};

/// Puts one tape's records into its files. Every method is collective on the bridge.
class TapeWriter {
 public:
  TapeWriter(Bridge& bridge, const TapeLayout& layout) : bridge_(bridge), layout_(layout) {}

  /// Takes up a part-filled file that holds just the restart's records.
  void resume(const OpenHistory& open);
  /// Returns a report of each field that holds NaN or Inf.
  std::vector<std::string> write(const Record& record);
  void close();

 private:
  void create(const std::string& path, Dataset dataset);
  void watch(const std::string& path);

  Bridge& bridge_;
  const TapeLayout& layout_;
  Schema schema_;  ///< Of the part-filled file.
  FileFormat format_ = FileFormat::cdf5;
  std::optional<OutputFile> file_;
  std::int64_t records_ = 0;
  bool is_part_filled_ = false;
  std::optional<FileWatch> watch_;  ///< On rank 0.
};

}  // namespace landio
