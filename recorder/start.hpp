#pragma once

#include "recorder/job.hpp"

// From the host's description and a restart to a job that can take its first step. Both are
// collective, and take the configuration's findings.
namespace landio {

void open_restart(Job& job, const Findings& findings);
/// Checks everything, restores state, and only then touches a file.
void start_job(Job& job, Findings findings);

}  // namespace landio
