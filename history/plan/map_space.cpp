#include <algorithm>

#include "history/plan/space.hpp"

namespace landio {
namespace {

void add_site_list(Dataset& dataset, const TapeGrid& tape_grid) {
  std::vector<std::string> names;
  std::vector<double> lat;
  std::vector<double> lon;
  std::int64_t longest = 1;
  for (const Site& site : tape_grid.sites) {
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
    dataset.add_reals({name, ValueType::float64, {"site"}, std::move(attributes)}, values);
  };
  add("site_lat", lat, described("latitude of the site itself", "degrees"));
  add("site_lon", lon, described("longitude of the site itself", "degrees"));
  add("site_distance", tape_grid.distances_km,
      described("distance from the site to the centre of its cell", "km"));
}

void add_mesh_coordinate(Dataset& dataset, const Mesh& mesh, ValueType type,
                         const std::string& name, Attributes attributes,
                         const std::vector<double>& centres, const std::vector<double>& corners) {
  if (dataset.schema.find_variable(name) != nullptr) return;
  attributes.set_text("bounds", name + "_bounds");
  dataset.schema.define(Dimension{"cell_corner", mesh.corners});
  dataset.add({name, type, {"lndgrid"}, std::move(attributes)}, mesh.ids,
              computed(type, [&centres](LocalIndex p, auto) { return centres[p]; }));
  dataset.add({name + "_bounds", type, {"lndgrid", "cell_corner"}}, mesh.ids,
              computed(type, [&](LocalIndex p, auto k) { return corners[p * mesh.corners + k]; }),
              true);
}

// A host's constant serves if it is in m^2.
std::string measure_of(const Model& model, const Conventions& conventions) {
  const bool has_own = std::ranges::any_of(model.catalogue.constants, [](const FieldInfo& info) {
    return info.name == "area" && info.level == Level::gridcell && info.axes.empty() &&
           (info.units == "m2" || info.units == "m^2");
  });
  if (has_own) return "area: area";
  if (!model.hierarchy.grid.area || !conventions.has_cf_extras) return "";
  return area_measure;
}

// A field of that name would clash with it.
bool shows_landfrac(const Model& model) {
  return model.hierarchy.grid.landfrac &&
         std::ranges::count(model.catalogue.fields, "landfrac", &FieldInfo::name) == 0 &&
         std::ranges::count(model.settings.definitions, "landfrac", &Definition::name) == 0;
}

void add_map(Dataset& dataset, const Model& model, const TapeGrid& tape_grid, const Space& space) {
  const GridMap& grid = model.hierarchy.grid;
  const auto at_cells = [&](const std::vector<double>& values) {
    return [&cells = tape_grid.selection(model.hierarchy)[Level::gridcell]->members,
            &values](LocalIndex m) { return values[cells[m]]; };
  };
  // The host's constant of the same name stays.
  const auto add = [&](const char* name, ValueType type, Attributes attributes, const auto& value) {
    add_placed(dataset, space, with_fill_value({name, type, {}, std::move(attributes)}),
               tape_grid.map, value);
  };

  const ValueType type = tape_grid.coordinate_type;
  const Attributes lon = coordinate_attributes("longitude");
  const Attributes lat = coordinate_attributes("latitude");
  if (tape_grid.shape == TapeGrid::Shape::lat_lon) {
    add_axis(dataset, "lon", type, tape_grid.lon_axis, tape_grid.has_edges);
    add_axis(dataset, "lat", type, tape_grid.lat_axis, tape_grid.has_edges);
  } else if (const Mesh& mesh = grid.mesh; mesh.corners > 0 && !tape_grid.subset) {
    add_mesh_coordinate(dataset, mesh, type, "lon", lon, mesh.lon, mesh.corner_lon);
    add_mesh_coordinate(dataset, mesh, type, "lat", lat, mesh.lat, mesh.corner_lat);
  } else {
    add("lon", type, lon, at_cells(grid.lon));
    add("lat", type, lat, at_cells(grid.lat));
  }
  if (tape_grid.shape == TapeGrid::Shape::sites) add_site_list(dataset, tape_grid);
  if (grid.area) {
    add("area", tape_grid.precision, described("grid cell areas", "km^2"), at_cells(*grid.area));
    add_measure(dataset, space, tape_grid.precision, tape_grid.map, at_cells(*grid.area));
  }
  if (tape_grid.conventions.has_cf_extras && shows_landfrac(model))
    add("landfrac", tape_grid.precision, described("land fraction", "1"), at_cells(*grid.landfrac));
  if (dataset.schema.find_variable("landmask") != nullptr) return;
  add("landmask", ValueType::int32, described("land/ocean mask (1 on land)"),
      [](LocalIndex) { return 1; });
  dataset.bindings.back().zero_holes = tape_grid.conventions.zero_masks;
}

}  // namespace

Space reduced_space(const TapeGrid& tape_grid, OverCells how) {
  if (how != OverCells::zonal_mean) return {};
  return {.add_coordinates = [&tape_grid](Dataset& dataset) {
    dataset.schema.define(Dimension{"lat", std::ssize(tape_grid.lat_axis)});
    add_axis(dataset, "lat", tape_grid.coordinate_type, tape_grid.lat_axis, tape_grid.has_edges);
  }};
}

Space map_space(const Model& model, const TapeGrid& tape_grid) {
  if (tape_grid.regridding) return target_space(model, tape_grid);
  Space space = level_space(model, tape_grid, Level::gridcell);
  const bool sites = tape_grid.shape == TapeGrid::Shape::sites;
  space.in_history = {{{sites ? "site" : "lndgrid", tape_grid.map->size}}, tape_grid.map};
  if (tape_grid.shape == TapeGrid::Shape::lat_lon) {
    space.in_history.dimensions = {{"lat", std::ssize(tape_grid.lat_axis)},
                                   {"lon", std::ssize(tape_grid.lon_axis)}};
  } else {
    space.attributes.set_text("coordinates", sites ? "lat lon site_name" : "lat lon");
    if (!sites)
      space.attributes.set_text("cell_measures", measure_of(model, tape_grid.conventions));
  }
  space.add_coordinates = [&model, &tape_grid, space](Dataset& dataset) {
    add_map(dataset, model, tape_grid, space);
  };
  return space;
}

}  // namespace landio
