#pragma once

#include "core/findings.hpp"
#include "history/context.hpp"
#include "history/plan/tape_grid.hpp"

namespace landio {

/// Collective. The cells of the tape's region or sites, or its map. Throws if a file is unfit or
/// the region empty. Sites far from land are a warning.
TapeCells find_cells(const HistoryContext& context, const TapeSettings& settings,
                     Findings& findings);

}  // namespace landio
