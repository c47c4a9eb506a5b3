#include <algorithm>
#include <array>
#include <filesystem>

#include "history/plan/space.hpp"

namespace landio {
namespace {

std::vector<Dimension> dimensions_of(const Regridding& grid) {
  const std::int64_t row = grid.shape.row_length;
  if (row == 0) return {{"lndgrid", grid.shape.targets}};
  const bool has_axes = !grid.lat_axis.empty();
  return {{has_axes ? "lat" : "nj", grid.shape.targets / row}, {has_axes ? "lon" : "ni", row}};
}

void add_coordinate(Dataset& dataset, const Regridding& grid, const Space& space,
                    Variable centres) {
  const bool is_lat = centres.name == "lat";
  const std::int64_t corners = grid.shape.corners;
  if (const auto& axis = is_lat ? grid.lat_axis : grid.lon_axis; !axis.empty())
    return add_axis(dataset, centres.name, centres.type, axis, corners > 0);
  Variable bounds{centres.name + "_bnds", centres.type};  // ncremap fails on other names.
  if (corners > 0) centres.attributes.set_text("bounds", bounds.name);
  const auto from = [&, type = centres.type](std::int64_t column) {
    return computed(type, [&grid, column](LocalIndex t, std::int64_t plane) {
      return grid.targets[t * grid.shape.columns() + column + plane];
    });
  };
  centres = placed_in(space, std::move(centres));
  bounds.dimensions = centres.dimensions;
  bounds.dimensions.emplace_back("cell_corner");
  dataset.add(std::move(centres), grid.stretch, from(is_lat ? MapFile::lat : MapFile::lon));
  if (corners == 0) return;
  dataset.schema.define(Dimension{"cell_corner", corners});
  dataset.add(std::move(bounds), grid.stretch, from(MapFile::first_corner + (is_lat ? 0 : corners)),
              true);
}

void add_target_grid(Dataset& dataset, const TapeGrid& tape_grid, const Space& space) {
  const Regridding& grid = *tape_grid.regridding;
  dataset.schema.attributes().set_text("map_file",
                                       std::filesystem::path(grid.path).filename().string());
  add_coordinate(dataset, grid, space,
                 {"lon", tape_grid.coordinate_type, {}, coordinate_attributes("longitude")});
  add_coordinate(dataset, grid, space,
                 {"lat", tape_grid.coordinate_type, {}, coordinate_attributes("latitude")});
  const auto add = [&](Variable variable, const auto& value) {
    add_placed(dataset, space, std::move(variable), grid.stretch, value);
  };
  const ValueType type = tape_grid.precision;
  if (grid.shape.has_area) {
    const auto km2 = [&grid](LocalIndex t) {
      return grid.targets[t * grid.shape.columns() + MapFile::area];
    };
    add({"area", type, {}, described("grid cell areas", "km^2")}, km2);
    add_measure(dataset, space, type, grid.stretch, km2);
  }
  add({"landfrac", type, {}, described("land fraction", "1")},
      [&grid](LocalIndex t) { return grid.landfrac[t]; });
  add({"landmask", ValueType::int32, {}, described("land/ocean mask (1 on land)")},
      [&grid](LocalIndex t) { return grid.landfrac[t] != 0 ? 1 : 0; });
}

}  // namespace

Space target_space(const Model& model, const TapeGrid& tape_grid) {
  const Regridding& grid = *tape_grid.regridding;
  Space space = level_space(model, tape_grid, Level::gridcell);
  space.in_history = {dimensions_of(grid), grid.land};
  if (grid.lat_axis.empty()) {
    space.attributes.set_text("coordinates", "lat lon");
    if (grid.shape.has_area) space.attributes.set_text("cell_measures", area_measure);
  }
  space.add_coordinates = [&tape_grid, space](Dataset& dataset) {
    add_target_grid(dataset, tape_grid, space);
  };
  return space;
}

bool suits_target_grid(const FieldInfo& constant) {
  constexpr std::array<std::string_view, 5> its_own{"lat", "lon", "area", "landfrac", "landmask"};
  const bool holds_codes = constant.level == Level::gridcell && !is_real(constant.type);
  return !holds_codes && std::ranges::count(its_own, constant.name) == 0;
}

}  // namespace landio
