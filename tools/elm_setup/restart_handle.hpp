#pragma once

#include "core/findings.hpp"
#include "tools/elm_setup/source_set.hpp"

namespace landio::elm_setup {

/// With landio, the restart's handle is no PIO file. Reports code that would give it to PIO, or
/// give landio another file's. Either would compile, and fail only in the run.
void check_restart_handle(const SourceSet& build, Findings& findings);

}  // namespace landio::elm_setup
