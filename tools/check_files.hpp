#pragma once

#include "restart/read/start_point.hpp"
#include "tools/checked_run.hpp"
#include "tools/words.hpp"

namespace landio {

/// Finds what `start` would refuse in the run's folders, restart and earlier output, and changes
/// nothing. Unless there are errors, it returns what the job will do.
Lines check_files(const CheckedRun& run, const StartPoint& start, bool knows_start_date,
                  Findings& findings);

}  // namespace landio
