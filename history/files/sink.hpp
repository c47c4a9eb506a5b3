#pragma once

#include <map>
#include <set>
#include <string>

#include "history/context.hpp"
#include "history/files/tape_writer.hpp"

namespace landio {

/// Takes the frames of all tapes, writes them in order, and finishes each file that they fill: it
/// is compressed, and then takes its final name. With `pio_async`, each tape may have one record
/// and one compression going on in the background. Methods are collective unless they say
/// otherwise.
class Sink {
 public:
  Sink(const HistoryContext& context, const TapePlans& plans);

  /// Takes up a part-filled file that holds just the restart's records.
  void resume(const TapePlan& plan, const OpenHistory& open);
  /// Finishes the tape's files that earlier jobs left as they were. `files` are those of the case
  /// that have landio's names, on rank 0.
  void finish_leftovers(const TapePlan& plan, const std::optional<OpenHistory>& open,
                        std::vector<CaseFile> files);

  /// Waits for the tape's last record first. The frame is free afterwards.
  void submit(const TapePlan& plan, Frame& frame);
  /// Local, and the same on all ranks. Whether the background has work that is not yet collected.
  [[nodiscard]] bool is_busy() const;
  /// Counts the records that every writer has finished, and throws if one failed.
  void collect();
  /// Waits for all of the background's work.
  void flush();
  /// After flush().
  void close(const TapePlan& plan, const std::optional<OpenHistory>& open);

  /// The files and folders written to since a checkpoint synced them and cleared this.
  std::set<std::string> unsynced;
  /// By landio's path, that of each file to which this job gave its final name.
  std::map<std::string, std::string> renamed;

 private:
  struct Lane {
    Lane(Bridge& bridge, const TapePlan& its_plan) : plan(its_plan), writer(bridge, its_plan) {}

    const TapePlan& plan;
    TapeWriter writer;
    bool has_record = false;
    std::vector<std::string> to_finish;  ///< Once that record is ended.
    std::vector<std::string> in_compression;
    std::vector<std::string> warnings;  ///< This rank's, of that.
    BackgroundJob compressing;
  };

  void end_record(Lane& lane);
  /// Returns whether nothing went wrong.
  bool compress(const TapePlan& plan, const std::vector<std::string>& paths);
  bool compress_leftovers(const TapePlan& plan, std::vector<CaseFile> files);
  void give_names(const TapePlan& plan, const std::vector<std::string>& paths, bool all_compressed);
  void begin_compression(Lane& lane, const std::vector<std::string>& paths);
  void end_compression(Lane& lane);
  void warn(const std::vector<std::string>& warnings) const;

  HistoryContext context_;
  std::map<TapeName, Lane> lanes_;
  int next_compressor_ = 0;  ///< Among the writers.
};

}  // namespace landio
