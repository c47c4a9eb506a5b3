#include "restart/read/stored_axes.hpp"

#include <algorithm>
#include <cmath>

#include "model/meaning.hpp"

namespace landio {

std::vector<std::string> axes_in_file(const State& state, const Variable& variable) {
  std::vector<std::string> axes = variable.dimensions;
  std::erase(axes, point_dimension(state));
  return axes;
}

StoredAxes::StoredAxes(const Schema& schema, const ReadBindings& read) {
  constexpr std::int64_t longest = 1 << 16;  // Every rank holds them, so points are left out.
  std::vector<Binding> bindings;
  for (const Dimension& dimension : schema.dimensions()) {
    const Variable* variable = schema.find_variable(dimension.name);
    if (variable == nullptr || variable->dimensions != std::vector{dimension.name} ||
        dimension.unlimited || dimension.length > longest || is_text(variable->type)) {
      continue;
    }
    Stored& stored = axes_[dimension.name] = {
        {dimension.name, dimension.length, std::vector<double>(dimension.length),
         variable->attributes.text("units")},
        is_real(variable->type)};
    const Attribute* edges = variable->attributes.find(edges_attribute);
    if (edges != nullptr && edges->length() == dimension.length + 1)
      stored.axis.bounds = edges->numbers();
    const Array values = layered(stored.axis.coordinates, {.size = dimension.length});
    const Scaling scaling(*variable);
    bindings.push_back({dimension.name, nullptr,
                        scaling.is_packed() ? unpacking(values, variable->type, scaling)
                                            : unpacking(values, variable->type)});
  }
  read(bindings);
  std::erase_if(axes_, [](const auto& entry) {
    return !std::ranges::all_of(entry.second.axis.coordinates,
                                [](double x) { return std::abs(x) < missing; });
  });
}

const AxisInfo* StoredAxes::find(const std::string& dimension) const {
  const auto found = axes_.find(dimension);
  return found != axes_.end() ? &found->second.axis : nullptr;
}

std::optional<std::pair<std::string, std::string>> StoredAxes::other_places(
    const std::string& dimension, const AxisInfo& own) const {
  constexpr double through_floats = 1e-6;
  const auto found = axes_.find(dimension);
  if (found == axes_.end() || !found->second.is_real) return std::nullopt;
  const AxisInfo& stored = found->second.axis;
  if (stored.coordinates.size() != own.coordinates.size()) return std::nullopt;
  if (auto places = differing_numbers(stored.coordinates, own.coordinates, through_floats))
    return places;
  if (stored.bounds.empty() || own.bounds.empty()) return std::nullopt;
  return differing_numbers(stored.bounds, own.bounds, through_floats);
}

}  // namespace landio
