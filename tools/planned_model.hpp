#pragma once

#include <vector>

#include "history/plan/tape_grid.hpp"
#include "pio_bridge/serial/domain_file.hpp"
#include "restart/state/state.hpp"

// A run as a rank that owns no cell sees it. That is enough to describe its files, without MPI.
// Without a domain, the grid has one cell.
namespace landio {

/// Gives the model its points and attributes. Each level keeps the catalogue's number of points
/// per cell, or else ELM's.
void populate(Model& model, const DomainFile* domain);
/// The levels that have `sizes`. Its only points are the domain's cells, if there is a domain.
Hierarchy known_points(const Model& model, const DomainFile* domain,
                       const PerLevel<std::optional<std::int64_t>>& sizes);
std::vector<State> planned_states(const Model& model);
/// Cells of a region or of sites are taken to have the mean number of points.
TapeCells estimate_cells(const Model& model, const DomainFile* domain, const TapeSettings& tape);

}  // namespace landio
