#pragma once

#include <optional>
#include <string>
#include <vector>

#include "history/files/frame.hpp"
#include "model/tape_files.hpp"
#include "pio_bridge/parallel/output_file.hpp"
#include "pio_bridge/parallel/split_files.hpp"
#include "pio_bridge/serial/file_watch.hpp"

namespace landio {

/// Puts one tape's records into its files. Every method is collective on the bridge.
class TapeWriter {
 public:
  TapeWriter(Bridge& bridge, const TapePlan& plan) : bridge_(bridge), plan_(plan) {}

  /// Takes up a part-filled file that holds just the restart's records.
  void resume(const OpenHistory& open);
  /// Returns a report of each field that holds NaN or Inf.
  std::vector<std::string> write(const Frame& frame);
  void close();

 private:
  void create(const std::vector<std::string>& paths, Dataset dataset);
  void watch(const std::string& path);

  Bridge& bridge_;
  const TapePlan& plan_;
  Schema schema_;  ///< Of the part-filled file.
  FileFormat format_ = FileFormat::cdf5;
  std::optional<OutputFile> file_;
  std::optional<SplitFiles> split_;  ///< In place of those three.
  std::int64_t records_ = 0;
  bool is_part_filled_ = false;
  std::vector<FileWatch> watches_;  ///< On the ranks that look after the files.
};

}  // namespace landio
