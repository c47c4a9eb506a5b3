#pragma once

#include <optional>
#include <string>
#include <vector>

#include "history/files/headers.hpp"
#include "history/files/nonfinite_tally.hpp"
#include "model/tape_files.hpp"
#include "pio_bridge/parallel/output_file.hpp"

namespace landio {

/// Puts one tape's records into its files. Every method is collective on the bridge.
class TapeWriter {
 public:
  TapeWriter(Bridge& bridge, const TapePlan& plan);

  /// Takes up a part-filled file that holds just the restart's records.
  void resume(const OpenHistory& open);
  /// Writes a record, or with `pio_async` sets the writers' threads to it. Either way the frame is
  /// free afterwards. Returns a report of each field that holds NaN or Inf.
  std::vector<std::string> begin_record(Frame& frame);
  /// Local.
  [[nodiscard]] bool is_writing() const { return file_ && file_->is_writing(); }
  /// Waits for the record, and shows it to readers.
  void end_record();
  void close();

  /// Local. The size of the largest file that the last record went into.
  [[nodiscard]] std::int64_t file_bytes() const { return file_bytes_; }

 private:
  [[nodiscard]] Occasion agreed_occasion(bool begins_files) const;
  Dataset describe(std::int64_t wall_clock);
  void begin_files(const Occasion& occasion);
  void bind_later_record(std::int64_t wall_clock);
  void forget_bindings();

  Bridge& bridge_;
  const TapePlan& plan_;
  NonfiniteTally tally_;
  Frame frame_;  ///< The one that is being packed, which is where the bindings look.
  /// Those of a file's second record serve all that follow.
  std::vector<Binding> bindings_;
  std::optional<Transfer> transfer_;
  std::unique_ptr<Parcel> parcel_;      ///< With `pio_async`.
  std::vector<std::string> new_paths_;  ///< While their first record is written.
  bool fills_file_ = false;
  std::int64_t file_bytes_ = 0;
  std::optional<OutputFile> file_;  ///< Last, so that its thread ends before what that uses.
};

}  // namespace landio
