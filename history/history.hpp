#pragma once

#include <deque>
#include <set>
#include <string>
#include <vector>

#include "history/files/sink.hpp"
#include "history/tape.hpp"

namespace landio {

/// Takes the tapes through the stages at each step.
/// Every method is collective, and throws the same error on all ranks.
class History {
 public:
  /// Checks that the tapes can be written, but creates nothing. Intervals begin after `nstep`.
  History(const HistoryContext& context, TapePlans plans, std::int64_t nstep);

  /// Once the part-filled files are cut back: takes them up, and finishes what earlier runs
  /// left among the case's `files`, which only rank 0 needs.
  void resume_files(const std::vector<CaseFile>& files);

  [[nodiscard]] const TapePlans& plans() const { return plans_; }
  [[nodiscard]] std::deque<Tape>& tapes() { return tapes_; }

  /// Local. Whether that step may change a file, or without one, flush().
  [[nodiscard]] bool may_write(std::optional<std::int64_t> nstep) const;

  /// Local. Does all of a step that can fail on one rank. The ranks must then agree, and
  /// need not go on to step().
  void prepare(std::int64_t nstep);
  /// Returns the files that got a record.
  std::vector<std::string> step(std::int64_t nstep);
  /// Settles the totals, and waits for all records.
  void flush();
  void close();

  /// After flush(). The datasets are views of the sums.
  [[nodiscard]] std::vector<TapeCheckpoint> checkpoint(std::int64_t nstep) const;
  /// The files written to since note_committed(), which a checkpoint must sync. Local.
  [[nodiscard]] const std::set<std::string>& unsynced() const { return sink_.unsynced; }
  /// Local. Where a file that step() returned is now.
  [[nodiscard]] std::string where_is(const std::string& path) const {
    const auto found = sink_.renamed.find(path);
    return found != sink_.renamed.end() ? found->second : path;
  }
  /// Local. A restart set now holds the tapes as they are.
  void note_committed();
  /// Local. For a run that ends after its last set: names the intervals that are lost.
  void log_unfinished(std::int64_t nstep) const;

 private:
  void sample(std::int64_t nstep);

  HistoryContext context_;
  TapePlans plans_;
  Sampler sampler_;
  std::deque<Tape> tapes_;
  std::set<std::string> in_last_set_;  ///< The first file of each tape that a continue run adds to.
  Sink sink_;                          ///< Last, so that its jobs end before what they use.
};

}  // namespace landio
