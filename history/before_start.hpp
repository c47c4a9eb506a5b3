#pragma once

#include "history/tape.hpp"

// What both a run and `landio check` ask of a tape before any file is touched. This needs no MPI.
namespace landio {

/// Throws what would otherwise fail at the first record or checkpoint after step `nstep`.
void check_writable(const TapePlan& plan, const Accumulator& accumulator, const Days& days,
                    std::int64_t nstep);

}  // namespace landio
