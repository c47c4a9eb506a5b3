#pragma once

#include <string>
#include <vector>

#include "restart/model.hpp"

namespace landio {

/// A restart variable and the memory that holds it.
struct State {
  FieldInfo info;
  Array values{};
  bool optional = false;
  std::vector<std::string> former_names{};
  std::string items{};  ///< The ragged set that it is on; if empty, it is on `info.level`.
  DistributionPtr item_places{};
};

/// Copies all planes to `out`, one after the other, in the stored type.
void pack_planes(const Array& values, char* out);

/// The name of the variable that holds a ragged set's counts.
std::string counts_name(std::string_view items);
/// The dimension of its points, or "" for global state.
std::string point_dimension(const State& state);
/// Null for global state.
DistributionPtr distribution_of(const State& state, const Hierarchy& hierarchy);

/// Adds it as (point, axes), which is ELM's order in restarts.
void add_state(Dataset& dataset, const Hierarchy& hierarchy, const State& state);

}  // namespace landio
