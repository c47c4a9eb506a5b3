#pragma once

#include "decomp/weights.hpp"
#include "recorder/description.hpp"

// From each rank's description to the model that all share. Collective. Both throw a usage error
// if the ranks differ, or an array does not suit its level.
namespace landio {

/// The clock, the grid, its levels, and the ragged sets whose counts never change.
void agree_on_points(const Communicator& comm, Description& description, Model& model);
/// The catalogue and the attributes.
void agree_on_the_rest(const Communicator& comm, Description& description, Model& model,
                       std::optional<Weights>& weights);

}  // namespace landio
