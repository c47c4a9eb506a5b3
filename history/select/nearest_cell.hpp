#pragma once

#include <span>
#include <vector>

#include "config/sites.hpp"
#include "decomp/hierarchy.hpp"

namespace landio {

struct NearestCell {
  LocalIndex cell = -1;  ///< -1 on all ranks but its owner.
  double distance_km = 0;
};

/// Collective. The land cell nearest to each site on the sphere. Of cells equally near, to within
/// rounding, the one with the lowest id wins, so that no layout changes the answer.
std::vector<NearestCell> nearest_cells(const Communicator& comm, const GridMap& grid,
                                       std::span<const Site> sites);

}  // namespace landio
