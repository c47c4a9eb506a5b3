#pragma once

#include "restart/read/start_point.hpp"

// These throw if a restart would replace a file that it must not. Serial.
namespace landio {

/// Unless the settings allow that, for any file.
void check_absent(const Settings& settings, const std::string& path);
/// Before a restart is written alone. A job may replace a file that `is_own`.
void check_lone(const Settings& settings, const StartPoint& start, const std::string& path,
                bool is_own);
/// The same for `finidat_interp_dest`, before any work is spent on it. Also throws if it cannot be
/// written.
void check_interp_dest(const Settings& settings, const StartPoint& start);
/// Before a set with those members is renamed into place.
void protect_pointed_set(const Settings& settings, const std::string& restart,
                         const std::vector<SetMember>& members);

}  // namespace landio
