#pragma once

#include <set>
#include <string>
#include <vector>

#include "decomp/weights.hpp"
#include "pio_bridge/bridge.hpp"
#include "restart/restart_set.hpp"
#include "restart/state.hpp"

namespace landio {

/// What one tape adds to a restart set.
struct TapeCheckpoint {
  int tape = 1;
  Dataset buffers;
  std::string history_file;  ///< Its part-filled file, if any.
};

/// The `.r.` file, before its set's members are listed in it. Needs no MPI.
Dataset describe_restart(const Model& model, const Weights& weights, std::span<const State> states,
                         std::int64_t nstep);

/// ELM's tables of each tape's files, which archiving scripts read.
void add_file_names(Dataset& restart, const std::vector<TapeCheckpoint>& tapes,
                    const std::vector<SetMember>& members);

/// Writes restart files so that the pointer always names a complete set.
/// All methods are collective, and throw the same error on all ranks.
class Checkpoints {
 public:
  Checkpoints(Bridge& bridge, const Settings& settings);

  /// Makes the directories, clears what a killed job left, and, on a startup or branch that may
  /// overwrite, retires a pointer to the run being replaced.
  void prepare(const Date& now);
  /// Commits the set and moves the pointer. `history_files` reach the disk first.
  /// Returns the set's files.
  std::vector<std::string> commit(const Date& now, Dataset restart,
                                  std::vector<TapeCheckpoint> tapes,
                                  const std::vector<std::string>& history_files);
  /// Removes the sets that `restart_keep` no longer covers, and returns their files.
  std::vector<std::string> prune(const Date& now);
  /// Commits one file, and leaves the pointer alone.
  void write_alone(const std::string& path, Dataset restart);

 private:
  /// Writes under the temporary name, and returns the header's checksum.
  std::string write_sealed(const std::string& path, Dataset dataset);
  void sync_history(const std::vector<std::string>& history_files) const;
  void guard_existing(const std::string& path) const;
  /// Runs `write`, and removes the temporaries of `paths` if it throws.
  void or_clean_up(const std::vector<std::string>& paths, const std::function<void()>& write) const;

  Bridge& bridge_;
  const Settings& settings_;
  CaseFiles files_;
  bool durable_;
  std::set<std::string> written_;
};

}  // namespace landio
