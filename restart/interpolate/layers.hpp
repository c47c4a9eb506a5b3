#pragma once

#include "restart/interpolate/donors.hpp"
#include "restart/read/restart_input.hpp"

namespace landio {

/// A variable's dimensions but for that of the state's points.
std::vector<std::string> axes_in_file(const State& state, const Variable& variable);

/// Whether an axis has another length in the file, and nothing else keeps the state from fitting.
bool has_other_layers(const State& state, const Schema& schema, const Variable& variable);

/// Collective. Fills such a state from its `donors`, which are null if it is global. A layer gets
/// the value at its coordinate, on the line between the two layers around it that have one, and
/// beyond the outermost that one's. Integers take the nearer. Throws if coordinates are lacking.
void fill_other_layers(RestartInput& input, const Variable& variable, const Donors* donors,
                       std::span<const AxisInfo> own_axes, const State& state);

}  // namespace landio
