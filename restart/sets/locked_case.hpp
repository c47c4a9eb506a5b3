#pragma once

#include "core/files.hpp"
#include "model/case_files.hpp"

namespace landio {

/// Keeps other jobs of a case out of its folder, which it makes, for this object's life. Serial.
class LockedCase {
 public:
  LockedCase(const Settings& settings, const LogSink& log);

  /// Checks that files can be made, and clears what a killed job left. No pointer is left to a set
  /// whose history this run is about to cut back or replace, but for a continue run's dated ones.
  void clean_up(const Date& now, const std::string& resumed_restart) const;

 private:
  const Settings& settings_;
  const LogSink& log_;
  CaseFiles files_{settings_};
  std::optional<FileLock> lock_;
};

}  // namespace landio
