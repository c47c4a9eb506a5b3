#include "history/files/tape_coordinates.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace landio {
namespace {

void add_axis_values(Dataset& dataset, const TapeLayout& layout, const std::string& name,
                     const std::vector<double>& values, Attributes attributes) {
  dataset.schema.define(Dimension{name, std::ssize(values)});
  dataset.add_reals({name, layout.coordinate_type(), {name}, std::move(attributes)}, values);
}

Attributes coordinate_attributes(std::string_view name, std::string_view units) {
  Attributes attributes = described(fmt::format("coordinate {}", name), units);
  attributes.set_text("standard_name", name);
  return attributes;
}

void add_site_list(Dataset& dataset, const Footprint& footprint) {
  std::vector<std::string> names;
  std::vector<double> lat;
  std::vector<double> lon;
  std::int64_t longest = 1;
  for (const Site& site : footprint.sites) {
    names.push_back(site.name);
    lat.push_back(site.lat);
    lon.push_back(site.lon);
    longest = std::max(longest, std::ssize(site.name));
  }
  dataset.add_texts(
      {"site_name",
       ValueType::text,
       {"site", "site_name_length"},
       {{"long_name", "site name"}, {"cf_role", "timeseries_id"}, {"_Encoding", "utf-8"}}},
      names, longest);
  const auto add = [&](const char* name, const std::vector<double>& values, Attributes attributes) {
    dataset.add_whole({name, ValueType::float64, {"site"}, std::move(attributes)},
                      bytes_of(values.data(), values.size()));
  };
  add("site_lat", lat, described("latitude of the site itself", "degrees"));
  add("site_lon", lon, described("longitude of the site itself", "degrees"));
  add("site_distance", footprint.distances_km,
      described("distance from the site to the centre of its cell", "km"));
}

void add_mesh_coordinate(Dataset& dataset, const TapeLayout& layout, const std::string& name,
                         Attributes attributes, const std::vector<double>& centres,
                         const std::vector<double>& corners) {
  if (dataset.schema.find_variable(name) != nullptr) return;
  const Mesh& mesh = layout.model.hierarchy.grid.mesh;
  const ValueType type = layout.coordinate_type();
  const auto rows_of = [type](const std::vector<double>& values, std::int64_t width) -> PlaneCopy {
    return [&values, width, type](std::int64_t plane, const PointList& list, void* packed) {
      with_value_type(type, [&](auto zero) {
        auto* out = static_cast<decltype(zero)*>(packed);
        for (const LocalIndex point : list.points) {
          *out++ = static_cast<decltype(zero)>(values[point * width + plane]);
        }
      });
    };
  };
  attributes.set_text("bounds", name + "_bounds");
  dataset.schema.define(Dimension{"cell_corner", mesh.corners});
  dataset.add({name, type, {"lndgrid"}, std::move(attributes)}, mesh.ids, rows_of(centres, 1));
  dataset.add({name + "_bounds", type, {"lndgrid", "cell_corner"}}, mesh.ids,
              rows_of(corners, mesh.corners), true);
}

bool has_cell_areas(const Model& model) {
  return model.hierarchy.grid.area ||
         std::ranges::any_of(model.catalogue.constants, [](const FieldInfo& info) {
           return info.name == "area" && info.level == Level::gridcell && info.axes.empty();
         });
}

}  // namespace

std::vector<std::string> map_dimensions(const Footprint& footprint) {
  if (footprint.shape == Footprint::Shape::lat_lon) return {"lat", "lon"};
  return {footprint.shape == Footprint::Shape::sites ? "site" : "lndgrid"};
}

void refer_to_map(Variable& variable, const TapeLayout& layout) {
  const Footprint::Shape shape = layout.footprint.shape;
  if (shape == Footprint::Shape::lat_lon || variable.name == "lat" || variable.name == "lon")
    return;
  const bool sites = shape == Footprint::Shape::sites;
  // CDO warns of a measure that has coordinates of its own.
  if (!sites && variable.name == "area") return;
  variable.attributes.set_text("coordinates", sites ? "lat lon site_name" : "lat lon");
  if (!sites && has_cell_areas(layout.model)) {
    variable.attributes.set_text("cell_measures", "area: area");
  }
}

void add_on_map(Dataset& dataset, const TapeLayout& layout, Variable variable, PlaneCopy copy) {
  const bool zero_over_ocean = layout.model.settings.elm_conventions && !is_real(variable.type);
  refer_to_map(variable, layout);
  dataset.add(std::move(variable), layout.footprint.map, std::move(copy));
  dataset.bindings.back().zero_holes = zero_over_ocean;
}

void add_axes(Dataset& dataset, const TapeLayout& layout) {
  for (const AxisInfo& axis : layout.model.catalogue.axes) {
    if (axis.coordinates.empty()) continue;
    const std::string bounds = axis.bounds.empty() ? "" : axis.name + "_bounds";
    Attributes attributes = described(axis.long_name, axis.units);
    attributes.set_text("positive", axis.positive);
    attributes.set_text("axis", axis.positive.empty() ? "" : "Z");
    attributes.set_text("bounds", bounds);
    add_axis_values(dataset, layout, axis.name, axis.coordinates, std::move(attributes));
    if (bounds.empty()) continue;
    std::vector<double> pairs;
    for (std::int64_t k = 0; k < axis.size; ++k) {
      pairs.insert(pairs.end(), {axis.bounds[k], axis.bounds[k + 1]});
    }
    dataset.schema.define(Dimension{"layer_edge", 2});
    dataset.add_reals({bounds, layout.coordinate_type(), {axis.name, "layer_edge"}}, pairs);
  }
}

void add_map(Dataset& dataset, const TapeLayout& layout) {
  const Footprint& footprint = layout.footprint;
  const GridMap& grid = layout.model.hierarchy.grid;
  const auto dimensions = map_dimensions(footprint);
  const auto add = [&](const char* name, ValueType type, Attributes attributes, PlaneCopy copy) {
    if (dataset.schema.find_variable(name) != nullptr) return;  // The host's constant stays.
    add_on_map(dataset, layout, with_fill_value({name, type, dimensions, std::move(attributes)}),
               std::move(copy));
  };
  const auto add_of_cells = [&](const char* name, ValueType type, Attributes attributes,
                                const std::vector<double>& values) {
    const auto value = [&cells = layout.selection()[Level::gridcell]->members,
                        &values](LocalIndex m) { return values[cells[m]]; };
    add(name, type, std::move(attributes),
        type == ValueType::float64 ? computed<double>(value) : computed<float>(value));
  };

  const Attributes lon = coordinate_attributes("longitude", "degrees_east");
  const Attributes lat = coordinate_attributes("latitude", "degrees_north");
  if (footprint.shape == Footprint::Shape::lat_lon) {
    add_axis_values(dataset, layout, "lon", footprint.lon_axis, lon);
    add_axis_values(dataset, layout, "lat", footprint.lat_axis, lat);
  } else if (grid.mesh.corners > 0 && !footprint.subset) {
    add_mesh_coordinate(dataset, layout, "lon", lon, grid.mesh.lon, grid.mesh.corner_lon);
    add_mesh_coordinate(dataset, layout, "lat", lat, grid.mesh.lat, grid.mesh.corner_lat);
  } else {
    add_of_cells("lon", layout.coordinate_type(), lon, grid.lon);
    add_of_cells("lat", layout.coordinate_type(), lat, grid.lat);
  }
  if (footprint.shape == Footprint::Shape::sites) add_site_list(dataset, footprint);
  if (grid.area) {
    add_of_cells("area", layout.precision(), described("grid cell areas", "km^2"), *grid.area);
  }
  add("landmask", ValueType::int32, described("land/ocean mask (1 on land)"),
      computed<std::int32_t>([](LocalIndex) { return 1; }));
}

void define_map(Schema& schema, const Footprint& footprint) {
  if (footprint.shape == Footprint::Shape::lat_lon) {
    schema.define(Dimension{"lon", std::ssize(footprint.lon_axis)});
    schema.define(Dimension{"lat", std::ssize(footprint.lat_axis)});
  } else {
    schema.define(Dimension{map_dimensions(footprint).front(), footprint.map->size});
  }
}

}  // namespace landio
