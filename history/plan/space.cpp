#include "history/plan/space.hpp"

namespace landio {

Space level_space(const Model& model, const TapeGrid& tape_grid, Level level) {
  const Points& points = *tape_grid.selection(model.hierarchy)[level];
  const Positions vector{{{std::string(format_word(level)), points.where->size}}, points.where};
  return {std::ssize(points.members), vector, vector};
}

Attributes coordinate_attributes(std::string_view name) {
  Attributes attributes = described("coordinate " + std::string(name),
                                    name == "latitude" ? "degrees_north" : "degrees_east");
  attributes.set_text("standard_name", name);
  return attributes;
}

Variable placed_in(const Space& space, Variable variable) {
  for (const Dimension& dimension : space.in_history.dimensions) {
    variable.dimensions.push_back(dimension.name);
  }
  // CDO warns of a measure that has coordinates of its own.
  const bool is_measure = space.attributes.text("cell_measures") == "area: " + variable.name;
  if (variable.name == "lat" || variable.name == "lon" || is_measure) return variable;
  for (const Attribute& attribute : space.attributes) variable.attributes.set(attribute);
  // It also warns of the sites' names on a series that has an axis. xarray finds them anyway.
  if (variable.dimensions.size() > 2 && space.attributes.find("coordinates") != nullptr) {
    variable.attributes.set_text("coordinates", "lat lon");
  }
  return variable;
}

void add_measure(Dataset& dataset, const Space& space, ValueType type, DistributionPtr where,
                 const std::function<double(LocalIndex)>& km2) {
  if (space.attributes.text("cell_measures") != std::string("area: ") + measure_name ||
      dataset.schema.find_variable(measure_name) != nullptr) {
    return;
  }
  const auto m2 = [km2, type](std::int64_t /*plane*/, const PointList& list, void* packed) {
    with_value_type(type, [&](auto zero) {
      auto* out = static_cast<decltype(zero)*>(packed);
      for (const LocalIndex point : list.points)
        *out++ = static_cast<decltype(zero)>(1e6 * km2(point));
    });
  };
  Variable measure{measure_name, type, {}, described("grid cell areas", "m2")};
  dataset.add(placed_in(space, with_fill_value(std::move(measure))), std::move(where), m2);
}

}  // namespace landio
