#pragma once

#include <cstdint>
#include <set>
#include <string>

#include "config/settings.hpp"
#include "core/findings.hpp"

namespace landio {

/// Checks keys against each other, clears those that the run ignores, and multiplies the restart
/// period by `restart_n` (0 if unset). Keys in `failed` have been reported already.
void apply_key_rules(Settings& settings, std::int64_t restart_n,
                     const std::set<std::string>& failed, Findings& findings);

}  // namespace landio
