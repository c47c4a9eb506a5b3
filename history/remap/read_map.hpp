#pragma once

#include "core/findings.hpp"
#include "history/context.hpp"
#include "history/plan/regridding.hpp"

namespace landio {

/// Collective. Gives each rank its part of the tape's `hist_map`, which rank 0 reads a block at a
/// time. Throws on all ranks if the file is unfit, or is for another grid.
Regridding read_map(const HistoryContext& context, const TapeSettings& tape, Findings& findings);

}  // namespace landio
