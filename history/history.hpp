#pragma once

#include <deque>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "history/files/compressor.hpp"
#include "history/files/tape_writer.hpp"
#include "history/files/work_queue.hpp"
#include "history/resume/tape_checkpoint.hpp"
#include "history/sample/sampler.hpp"
#include "model/case_files.hpp"

namespace landio {

/// What History works with. All of it must outlive it.
struct HistoryContext {
  const Communicator& comm;  ///< For the host's thread; the bridge's may be busy in the background.
  Bridge& bridge;
  const Model& model;
  const Weights& weights;
  std::span<const FieldSource> fields;  ///< In the catalogue's order.
  std::span<const FieldSource> constants;
  const LogSink& log;
};

/// Runs all tapes: samples them, and writes each record when it is due.
/// Every method is collective, and throws the same error on all ranks.
class History {
 public:
  /// Checks that the tapes can be written, but creates nothing. Intervals begin after `nstep`.
  History(const HistoryContext& context, std::vector<TapeLayout> layouts, std::int64_t nstep,
          bool in_background);

  /// Reads one tape's sums and progress, unless `changes` has or gets errors.
  void restore(const SavedTape& saved, std::int64_t nstep, Findings& changes);
  /// The same for a set that ELM wrote, which is refused unless all its intervals have ended.
  void take_over(const std::string& restart, std::int64_t nstep);
  /// Throws unless the part-filled files can take further records.
  void check_files() const;
  /// Once every check has passed: cuts those files back, and takes up unfinished compression.
  void resume_files(std::int64_t nstep);

  /// The files that step 0 would begin. Local.
  [[nodiscard]] std::vector<std::string> files_of_step_zero() const;

  /// Returns the files that got a record.
  std::vector<std::string> step(std::int64_t nstep);
  /// Waits for all records. Afterwards the bridge is free.
  void flush();
  void close();

  /// After flush(). The datasets are views of the sums.
  [[nodiscard]] std::vector<TapeCheckpoint> checkpoint(std::int64_t nstep) const;
  /// The files written to since forget_unsynced(), which a checkpoint must sync. Local.
  [[nodiscard]] const std::set<std::string>& unsynced() const { return unsynced_; }
  void forget_unsynced() { unsynced_.clear(); }

 private:
  struct Tape {
    Tape(const HistoryContext& context, TapeLayout tape_layout, std::int64_t nstep);

    TapeLayout layout;
    TapeSums sums;
    std::vector<TapeSums> spare;  ///< Sums that came back from the writer.
    TapeProgress progress;
    TapeWriter writer;
    Sampler constants;
    bool is_new = true;
  };

  void check_writable(const Tape& tape, std::int64_t nstep) const;
  TapeSums take_constants(Tape& tape) const;
  void remove_abandoned(int tape, std::int64_t nstep, const std::string& current);
  Record take_record(Tape& tape, std::int64_t nstep);
  void submit(Tape& tape, Record record);
  void compress_later(const Tape& tape, const std::string& path);

  HistoryContext context_;
  CaseFiles files_;
  std::deque<Tape> tapes_;
  std::vector<OpenHistory> dropped_;  ///< Part-filled files of tapes that this run lacks.
  std::vector<CaseFile> abandoned_;   ///< On rank 0: history files from after the restart.
  Sampler sampler_;
  Compressor compressor_;
  std::set<std::string> unsynced_;
  WorkQueue queue_;  ///< Last, so that its jobs end before what they use.
};

}  // namespace landio
