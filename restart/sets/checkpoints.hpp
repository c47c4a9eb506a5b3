#pragma once

#include <set>
#include <string>
#include <vector>

#include "restart/context.hpp"
#include "restart/seal/sealed_file.hpp"
#include "restart/sets/kept_sets.hpp"
#include "restart/sets/locked_case.hpp"

namespace landio {

/// Writes restart files so that the pointer always names a complete set.
/// All methods are collective, and throw the same error on all ranks.
class Checkpoints {
 public:
  explicit Checkpoints(const RestartContext& context) : context_(context) {}

  /// Writes a set under temporary names, as far as `restart` has values. `history_files`, and
  /// the folders among them, reach the disk first. After a failure in this or the next two, abandon
  /// the set.
  void begin(const Date& now, Dataset restart, std::vector<TapeCheckpoint> tapes,
             const std::set<std::string>& history_files);
  /// Writes further variables of its `.r.` file.
  void write(std::span<const Binding> bindings) { head_->write(bindings); }
  /// Commits the set and moves the pointer. Returns the set's files.
  std::vector<std::string> commit();
  /// Removes the set that was begun, if any.
  void abandon();
  /// Removes the sets that `restart_keep` no longer covers, and returns their files.
  std::vector<std::string> prune();
  /// Commits one file, and leaves the pointer alone.
  void write_alone(const std::string& path, Dataset restart);

  std::optional<LockedCase> folder;  ///< On rank 0, once the job has taken it.

 private:
  /// Writes under the temporary name, and returns the header's checksum.
  std::string write_sealed(const std::string& path, Dataset dataset);
  void sync_history(const std::set<std::string>& history_files);
  void put_in_place();

  RestartContext context_;
  const Settings& settings_ = context_.model.settings;
  CaseFiles files_{settings_};
  KeptSets kept_{context_.model, context_.start};
  /// An older set may only be removed once the new one is safely on disk, verified or not.
  bool durable_ = settings_.restart_verify || settings_.restart_keep;
  std::set<std::string> written_;  ///< A job may replace its own files.
  std::optional<Error> lost_history_;
  // The set that was begun.
  Date date_;
  std::vector<std::string> paths_;
  std::vector<SetMember> members_;
  std::optional<SealedFile> head_;
  std::set<std::string> not_finite_;
};

}  // namespace landio
