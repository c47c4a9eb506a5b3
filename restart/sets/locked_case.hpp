#pragma once

#include <map>
#include <string>
#include <vector>

#include "core/file_lock.hpp"
#include "model/name_list.hpp"
#include "restart/read/start_point.hpp"
#include "restart/sets/pointers.hpp"

namespace landio {

/// A case's folder as a job finds it. The job clears away what is from after the moment at which
/// it starts, so that the folder reads as one run.
struct FoundFiles {
  enum class Fate { removed, set_aside, waiting };
  Fate fate = Fate::set_aside;       ///< Of the later files and records.
  std::vector<std::string> names{};  ///< Of all that is in the folder.
  std::vector<CaseFile> files{};     ///< The case's, also in subfolders.
  NameList renamed{};
  std::vector<CaseFile> later{};
  /// History files that have later records, each with those that it has until then. Here and below,
  /// paths are landio's own, which the job gives back to a file that has taken its final name.
  std::vector<OpenHistory> overlapping{};
  /// The last earlier file of every other series.
  std::vector<std::string> last_begun{};
  std::vector<std::string> resumed{};  ///< The part-filled files that it goes on in.
};

/// Owns a case's folder, which it makes, for this object's life, and keeps it to one run. Serial.
///
/// Files are set aside in numbered subfolders. `CASE.previous.N` is the user's to remove.
/// `CASE.waiting.N` empties itself as the run writes its files again.
class LockedCase {
 public:
  LockedCase(const Settings& settings, const LogSink& log);

  /// Once every check has passed: clears away what a killed job left, the later files, and the
  /// pointers to what is not this run's. The overlapping files are then the caller's to cut back.
  void make_way(const Date& now, const StartPoint& start, const FoundFiles& found);
  /// Throws if another job has taken the folder over, as it can where locks fail.
  void check_held() const { lock_.check_held(); }
  /// Before a new set takes the names of an earlier run's set of that date.
  void set_aside(const Date& date);
  /// Removes the waiting files that the run has written again.
  void release_written();

 private:
  void remove_leftovers(const std::vector<CaseFile>& found) const;
  void note_subfolders(const std::vector<std::string>& names);
  void clear_away(const FoundFiles& found) const;
  std::string next_subfolder(const std::string& kind);
  std::string number_gathered(const std::string& kind);

  const Settings& settings_;
  const LogSink& log_;
  CaseFiles files_{settings_};
  Pointers pointers_{settings_};
  FileLock lock_;
  std::map<std::string, long long> last_numbers_;  ///< By the kind of subfolder.
  std::vector<std::string> waiting_;
};

}  // namespace landio
