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

// The bounds have CMOR's names. ncremap fails on others.
void add_axis(Dataset& dataset, const std::string& name, ValueType type,
              const std::vector<Band>& bands, bool with_edges) {
  std::vector<double> centres;
  std::vector<double> edges;
  for (std::size_t i = 0; i < bands.size(); ++i) {
    const bool adjoins = i > 0 && bands[i].adjoins(bands[i - 1]);
    centres.push_back(bands[i].centre);
    edges.insert(edges.end(), {adjoins ? edges.back() : bands[i].edges[0], bands[i].edges[1]});
  }
  const std::string bounds = name + "_bnds";
  const bool has_bounds = with_edges && dataset.schema.find_variable(bounds) == nullptr;
  Attributes attributes = coordinate_attributes(name == "lat" ? "latitude" : "longitude");
  if (has_bounds) {
    attributes.set_text("axis", name == "lat" ? "Y" : "X");
    attributes.set_text("bounds", bounds);
  }
  dataset.add_reals({name, type, {name}, std::move(attributes)}, centres);
  if (!has_bounds) return;
  dataset.schema.define(Dimension{"bnds", 2});
  dataset.add_reals({bounds, type, {name, "bnds"}}, edges);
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

PlaneCopy computed(ValueType type, std::function<double(LocalIndex, std::int64_t)> value) {
  return [type, value = std::move(value)](std::int64_t plane, const PointList& list, void* packed) {
    with_one_of<float, double, std::int32_t>(type, [&]<class T>(T) {
      T* out = static_cast<T*>(packed);
      for (const LocalIndex point : list.points) *out++ = static_cast<T>(value(point, plane));
    });
  };
}

void add_placed(Dataset& dataset, const Space& space, Variable variable, DistributionPtr where,
                const std::function<double(LocalIndex)>& value) {
  if (dataset.schema.find_variable(variable.name) != nullptr) return;
  PlaneCopy copy = computed(variable.type, [value](LocalIndex p, auto) { return value(p); });
  dataset.add(placed_in(space, std::move(variable)), std::move(where), std::move(copy));
}

void add_measure(Dataset& dataset, const Space& space, ValueType type, DistributionPtr where,
                 const std::function<double(LocalIndex)>& km2) {
  if (space.attributes.text("cell_measures") != area_measure) return;
  add_placed(dataset, space,
             with_fill_value({"area_m2", type, {}, described("grid cell areas", "m2")}),
             std::move(where), [km2](LocalIndex point) { return 1e6 * km2(point); });
}

}  // namespace landio
