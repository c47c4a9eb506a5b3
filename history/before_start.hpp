#pragma once

#include <string>
#include <vector>

#include "history/tape.hpp"

// What both a run and `landio check` ask of a tape before any file is touched. This needs no MPI.
namespace landio {

/// Throws what would otherwise fail at the first record or checkpoint after step `nstep`.
void check_writable(const TapePlan& plan, const Accumulator& accumulator, const Days& days,
                    std::int64_t nstep);

/// The files that step 0 would begin.
std::vector<std::string> files_of_step_zero(const TapePlans& plans);
/// Whether a split tape has files with that one's tape and field in their names.
bool has_series(const TapePlans& plans, const CaseFile& file);

}  // namespace landio
