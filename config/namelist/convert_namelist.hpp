#pragma once

#include <string>
#include <string_view>

#include "core/findings.hpp"

namespace landio {

/// The YAML for landio's keys in a namelist. Keys that it leaves out become warnings, and values
/// that a run would refuse become errors, with the namelist's lines. Bad syntax throws.
std::string convert_namelist(std::string_view text, const std::string& source, Findings& findings);

}  // namespace landio
