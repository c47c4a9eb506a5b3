#pragma once

#include <optional>
#include <string>
#include <vector>

#include "history/files/nonfinite_tally.hpp"
#include "model/tape_files.hpp"
#include "pio_bridge/parallel/output_file.hpp"

namespace landio {

/// Puts one tape's records into its files. Every method is collective on the bridge.
class TapeWriter {
 public:
  TapeWriter(Bridge& bridge, const TapePlan& plan) : bridge_(bridge), plan_(plan), tally_(plan) {}

  /// Takes up a part-filled file that holds just the restart's records.
  void resume(const OpenHistory& open) { file_.emplace(bridge_, open.paths); }
  /// Returns a report of each field that holds NaN or Inf.
  std::vector<std::string> write(Frame& frame);
  void close();

 private:
  [[nodiscard]] std::int64_t agreed_wall_clock() const;
  Dataset describe(std::int64_t wall_clock);
  void begin_files(std::int64_t wall_clock);
  void append(std::int64_t wall_clock);
  void close_files();

  Bridge& bridge_;
  const TapePlan& plan_;
  NonfiniteTally tally_;
  Frame frame_;  ///< The one that is being written, which is where the bindings look.
  std::optional<OutputFile> file_;
  /// Made at the first record that is appended to a file, for all that follow.
  std::vector<Binding> bindings_;
  std::optional<Transfer> transfer_;
};

}  // namespace landio
