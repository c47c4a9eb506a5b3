#pragma once

#include "restart/sets/later_files.hpp"
#include "restart/sets/pointers.hpp"
#include "restart/sets/restart_set.hpp"

namespace landio {

/// Throws if a restart would replace a file that it must not. Serial.
class OverwriteGuard {
 public:
  explicit OverwriteGuard(const Settings& settings) : settings_(settings) {}

  /// Before a set's `.r.` file is written.
  void check_set(const std::string& path) const;
  /// Whether the file in its place may not be lost.
  [[nodiscard]] bool must_set_aside(const std::string& path, const StartPoint& start) const;
  /// Before a restart is written alone. `origin` names the file that the run began from.
  void check_lone(const std::string& path, const std::string& origin) const;
  /// Before a set is renamed into place.
  void protect_pointed_set(const Date& date, const std::vector<SetMember>& members) const;
  /// A job may replace its own files.
  void note_written(const std::string& path) { written_.insert(path); }

 private:
  void check_absent(const std::string& path) const;

  const Settings& settings_;
  CaseFiles files_{settings_};
  Pointers pointers_{settings_};
  std::set<std::string> written_;
};

}  // namespace landio
