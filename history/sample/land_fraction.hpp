#pragma once

#include <vector>

#include "history/context.hpp"

namespace landio {

/// Per local cell: the grid's land fraction, or else the constant `landfrac` as it is now, or 1.
std::vector<double> land_fractions(const HistoryContext& context);

}  // namespace landio
