#pragma once

#include "core/findings.hpp"
#include "tools/elm_setup/source_set.hpp"

namespace landio::elm_setup {

/// Reports each name and argument on which landio's modules and the model disagree. `build` holds
/// what the case will compile, and `replaced` ELM's modules that landio's stand in for.
void check_interfaces(const SourceSet& build, const SourceSet& replaced, Findings& findings);

}  // namespace landio::elm_setup
