#pragma once

#include "core/file_lock.hpp"
#include "core/files.hpp"
#include "restart/sets/later_files.hpp"
#include "restart/sets/pointers.hpp"
#include "restart/sets/subfolders.hpp"

namespace landio {

/// Owns a case's folder, which it makes, for this object's life, and keeps it to one run. Serial.
class LockedCase {
 public:
  LockedCase(const Settings& settings, const LogSink& log);

  /// Once every check has passed: clears away what a killed job left, the later files, and the
  /// pointers to what is not this run's. The overlapping files are then the caller's to cut back.
  void make_way(const Date& now, const StartPoint& start, const LaterFiles& later);
  /// Throws if another job has taken the folder over, as it can where locks fail.
  void check_held() const { lock_.check_held(); }
  /// Before a new set takes the names of an earlier run's set of that date.
  void set_aside(const Date& date);
  /// Removes the waiting files that the run has written again.
  void release_written() { subfolders_.release_written(); }

 private:
  void remove_leftovers() const;
  void clear_away(const LaterFiles& later) const;
  void report(const LaterFiles& later, const std::string& folder) const;

  const LogSink& log_;
  CaseFiles files_;
  Pointers pointers_;
  Subfolders subfolders_{files_};
  FileLock lock_;
};

}  // namespace landio
