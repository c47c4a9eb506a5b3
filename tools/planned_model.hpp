#pragma once

#include <vector>

#include "history/plan/footprint.hpp"
#include "pio_bridge/serial/domain_file.hpp"
#include "restart/state/state.hpp"
#include "tools/check.hpp"

// A run as a rank that owns no cell sees it. That is enough to describe its files, without MPI.
namespace landio {

/// Each level keeps the catalogue's number of points per cell, or else ELM's.
Model planned_model(const CheckedRun& run, const DomainFile& domain, const Clock& clock);
std::vector<State> planned_states(const Model& model);
/// Cells of a region or of sites are taken to have the mean number of points. An empty region is
/// an error in `findings`.
Footprint planned_footprint(const Model& model, const DomainFile& domain, const TapeSettings& tape,
                            std::vector<Site> sites, Findings& findings);

}  // namespace landio
