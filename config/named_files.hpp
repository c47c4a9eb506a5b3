#pragma once

#include <functional>
#include <string>

#include "config/settings.hpp"
#include "core/findings.hpp"

namespace landio {

/// Completes the settings from the files that `hist_define` and `hist_attributes` name, and checks
/// the keys that depend on them. It asks `text_of` once for each.
void read_named_files(const std::function<std::string(const std::string&)>& text_of,
                      Settings& settings, Findings& findings);

}  // namespace landio
