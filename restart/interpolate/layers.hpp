#pragma once

#include "restart/interpolate/donors.hpp"
#include "restart/interpolate/layer_map.hpp"
#include "restart/read/stored_axes.hpp"

namespace landio {

/// For each axis of a state, what carries it from the source's, unless those are the same.
using LayerMaps = std::vector<std::optional<LayerMap>>;

/// What decides how state goes to other layers. All borrowed.
struct LayerContext {
  const Schema& schema;
  const std::string& path;
  const StoredAxes& stored_axes;
  std::span<const AxisInfo> own_axes;
  const HostState& host;
  bool by_position;  ///< See Conventions.
};

/// Empty if the state is to be copied as it is, or does not fit for another reason. Throws if its
/// layers differ and cannot be interpolated. Needs no MPI.
LayerMaps layer_maps(const LayerContext& context, const State& state, const Variable& variable);

/// Collective. Fills the state from its `donors`, which are null if it is global.
void fill_other_layers(RestartInput& input, const Variable& variable, const Donors* donors,
                       const LayerMaps& maps, const State& state);

}  // namespace landio
