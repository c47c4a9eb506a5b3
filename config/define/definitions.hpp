#pragma once

#include <string>

#include "config/settings.hpp"
#include "config/text/yaml.hpp"
#include "core/findings.hpp"

namespace landio {

inline constexpr std::size_t max_definitions = 10'000;

/// Reads the value of `hist_define`, which stands in the file `source`. Faults of single
/// definitions go to `findings`, and leave them without an expression.
void read_definitions(const Yaml& value, const std::string& source, Settings& settings,
                      Findings& findings);

/// Reads what the file that `hist_define` names holds, which may have `hist_groups` too.
void read_definitions_file(const Yaml& root, Settings& settings, Findings& findings);

/// Once that is read: reports the groups that tapes name, and no one defines.
void check_groups_of_tapes(const Settings& settings, Findings& findings);

}  // namespace landio
