#pragma once

#include <set>
#include <string>
#include <vector>

#include "pio_bridge/transfer/bridge.hpp"
#include "restart/read/start_point.hpp"
#include "restart/seal/sealed_file.hpp"
#include "restart/sets/kept_sets.hpp"
#include "restart/sets/locked_case.hpp"
#include "restart/sets/overwrite_guard.hpp"
#include "restart/state/restart_contents.hpp"

namespace landio {

/// Writes restart files so that the pointer always names a complete set.
/// All methods are collective, and throw the same error on all ranks.
class Checkpoints {
 public:
  Checkpoints(Bridge& bridge, const Settings& settings, const LogSink& log);

  /// Takes the LockedCase, before the pointer is read, since the job before may yet move that.
  void lock();
  /// Readies the folder for a job that starts at `now`. `later` is needed only on rank 0.
  void prepare(const Clock& clock, const Date& now, const StartPoint& start,
               const LaterFiles& later);
  /// Local. Throws on rank 0 if another job has taken the folder over.
  void check_held() const;
  /// Removes the waiting files that the run has written again.
  void release_written();
  /// Writes a set under temporary names, as far as `restart` has values. `history_files` reach the
  /// disk first. A failure in this or the next two abandons the set.
  void begin(const Date& now, Dataset restart, std::vector<TapeCheckpoint> tapes,
             const std::set<std::string>& history_files);
  /// Writes further variables of its `.r.` file.
  void write(std::span<const Binding> bindings);
  /// Commits the set and moves the pointer. Returns the set's files.
  std::vector<std::string> commit();
  /// Removes the set that was begun, if any.
  void abandon();
  /// Removes the sets that `restart_keep` no longer covers, and returns their files.
  std::vector<std::string> prune();
  /// Throws unless write_alone() may write there.
  void check_alone(const std::string& path) const;
  /// Commits one file, and leaves the pointer alone.
  void write_alone(const std::string& path, Dataset restart);

 private:
  /// Writes under the temporary name, and returns the header's checksum.
  std::string write_sealed(const std::string& path, Dataset dataset);
  void or_abandon(const std::function<void()>& action);
  void sync_history(const std::set<std::string>& history_files);

  Bridge& bridge_;
  const Settings& settings_;
  const LogSink& log_;
  CaseFiles files_{settings_};
  Pointers pointers_{settings_};
  OverwriteGuard guard_{settings_};
  std::optional<KeptSets> kept_;
  std::optional<LockedCase> lock_;  ///< On rank 0.
  bool durable_;
  std::optional<Error> lost_history_;
  StartPoint start_;
  // The set that was begun.
  Date date_;
  std::vector<std::string> paths_;
  std::vector<SetMember> members_;
  std::optional<SealedFile> head_;
  std::set<std::string> not_finite_;
};

}  // namespace landio
