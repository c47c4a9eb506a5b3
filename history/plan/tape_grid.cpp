#include "history/plan/tape_grid.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "core/errors.hpp"
#include "decomp/grid_axes.hpp"

namespace landio {
namespace {

// A centre that is on the box's edge is inside, however its degrees were rounded.
constexpr double edge_margin = 1e-9;

double degrees_east_of(double origin, double lon) {
  const double east = lon - origin;
  return east - 360 * std::floor((east + edge_margin) / 360);
}

bool in_latitudes(const Region& region, double lat) {
  return lat >= region.south - edge_margin && lat <= region.north + edge_margin;
}

bool in_longitudes(const Region& region, double lon) {
  return region.east - region.west >= 360 ||
         degrees_east_of(region.west, lon) <=
             degrees_east_of(region.west, region.east) + edge_margin;
}

std::vector<Band> without_edges(const std::vector<double>& centres) {
  std::vector<Band> bands;
  bands.reserve(centres.size());
  for (const double centre : centres) bands.push_back({centre, {centre, centre}});
  return bands;
}

// Cuts a structured grid's map down to the rows and columns whose centres lie in the box.
void cut_window(TapeGrid& tape_grid, const Region& region, const Hierarchy& hierarchy) {
  const GridMap& grid = hierarchy.grid;
  const std::vector<Band> all_columns = std::exchange(tape_grid.lon_axis, {});
  std::vector<std::int64_t> row_places;
  for (const Band& row : std::exchange(tape_grid.lat_axis, {})) {
    row_places.push_back(std::ssize(tape_grid.lat_axis));
    if (in_latitudes(region, row.centre)) tape_grid.lat_axis.push_back(row);
  }
  // A box that would end beyond 360 is told in negative degrees: 350 to 10 becomes -10 to 10.
  const double end = region.west + degrees_east_of(region.west, region.east);
  const double west = end > 360 ? region.west - 360 : region.west;
  std::vector<std::pair<double, std::int64_t>> columns;
  for (std::int64_t column = 0; column < std::ssize(grid.lon_axis); ++column) {
    const double lon = grid.lon_axis[column];
    const double turns = std::round((west + degrees_east_of(west, lon) - lon) / 360);
    if (in_longitudes(region, lon)) columns.emplace_back(lon + 360 * turns, column);
  }
  std::sort(columns.begin(), columns.end());
  std::vector<std::int64_t> column_places(grid.lon_axis.size());
  for (const auto& [lon, column] : columns) {
    column_places[column] = std::ssize(tape_grid.lon_axis);
    const Band& whole = all_columns[column];
    const double turns = 360 * std::round((lon - whole.centre) / 360);
    const auto [low, high] = std::ranges::minmax(whole.edges);
    tape_grid.lon_axis.push_back({lon, {low + turns, high + turns}});
  }
  const std::int64_t width = std::ssize(columns);
  std::vector<std::int64_t> places;
  for (const LocalIndex cell : (*tape_grid.subset)[Level::gridcell]->members) {
    const auto [row, column] = std::div(grid.ids->positions[cell], grid.row_length());
    places.push_back(row_places[row] * width + column_places[column]);
  }
  tape_grid.map = make_distribution(std::ssize(tape_grid.lat_axis) * width, std::move(places));
}

}  // namespace

const char* cells_key(const TapeSettings& tape) {
  if (!tape.map.empty()) return "hist_map";
  return tape.region ? "hist_region" : "hist_sites";
}

bool in_region(const Region& region, double lat, double lon) {
  return in_latitudes(region, lat) && in_longitudes(region, lon);
}

void check_has_cells(const Region& region, std::int64_t cells) {
  if (cells > 0) return;
  fail(ErrorKind::config,
       "hist_region (lat {} to {}, lon {} east to {}) holds the centre of no land cell; widen or "
       "move it",
       region.south, region.north, region.west, region.east);
}

TapeGrid::TapeGrid(TapeCells covered, const Hierarchy& hierarchy, const Settings& run,
                   const TapeSettings& tape)
    : TapeCells(std::move(covered)),
      conventions(tape.conventions),
      shape(hierarchy.grid.structured ? Shape::lat_lon : Shape::unstructured),
      map(subset ? (*subset)[Level::gridcell]->where : hierarchy.grid.ids),
      has_edges(conventions.has_cf_extras && !hierarchy.grid.rows.empty()),
      precision(tape.double_precision ? ValueType::float64 : ValueType::float32),
      coordinate_type(conventions.narrow_coordinates ? precision : ValueType::float64) {
  const GridMap& grid = hierarchy.grid;
  // A run that an earlier release began on such a grid goes on.
  if (const auto fault = fault_of_longitudes(grid.lon_axis);
      fault && conventions.has_cf_extras && run.start_type != StartType::continue_run) {
    fail(ErrorKind::usage, "{}; take one of the two out of the grid", *fault);
  }
  lat_axis = has_edges ? grid.rows : without_edges(grid.lat_axis);
  lon_axis = has_edges ? grid.columns : without_edges(grid.lon_axis);
  if (!sites.empty()) shape = Shape::sites;
  if (subset && tape.region && shape == Shape::lat_lon) cut_window(*this, *tape.region, hierarchy);
}

}  // namespace landio
