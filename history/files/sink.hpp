#pragma once

#include <map>
#include <set>
#include <string>

#include "history/context.hpp"
#include "history/files/tape_writer.hpp"
#include "history/files/work_queue.hpp"

namespace landio {

/// Takes the frames of all tapes, writes them in order, and compresses each file
/// with the frame that fills it.
/// Methods are collective unless they say otherwise.
class Sink {
 public:
  Sink(const HistoryContext& context, const TapePlans& plans, bool in_background);

  /// Takes up a part-filled file that holds just the restart's records.
  void resume(const TapePlan& plan, const OpenHistory& open);
  /// Compresses the tape's finished files that earlier jobs left as they were. `files` are the
  /// case's, on rank 0. No frame may be waiting.
  void compress_leftovers(const TapePlan& plan, const std::optional<OpenHistory>& open,
                          std::vector<CaseFile> files);

  /// Once the frame is written, collect() moves its sums to `spare`.
  void submit(const TapePlan& plan, Frame frame, std::vector<TapeSums>& spare);
  /// Local. Logs what the writer found, and throws if it failed.
  void collect() { queue_.collect(); }
  /// Waits for all frames. Afterwards the bridge is free.
  void flush();
  /// After flush().
  void close(const TapePlan& plan, const std::optional<OpenHistory>& open);

  /// The files written to since a checkpoint synced them and cleared this.
  std::set<std::string> unsynced;

 private:
  void compress(const TapePlan& plan, const std::vector<std::string>& paths);
  /// These two may run in the background, so they return their warnings.
  std::vector<std::string> write(const TapePlan& plan, Frame& frame);
  [[nodiscard]] std::vector<std::string> compressed(const TapePlan& plan,
                                                    const std::vector<std::string>& paths) const;

  HistoryContext context_;
  std::map<TapeName, TapeWriter> writers_;
  WorkQueue queue_;  ///< Last, so that its jobs end before what they use.
};

}  // namespace landio
