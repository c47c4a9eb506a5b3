#include "history/plan/footprint.hpp"

#include <algorithm>
#include <cmath>

#include "core/errors.hpp"
#include "core/files.hpp"
#include "core/text.hpp"
#include "history/plan/nearest_cell.hpp"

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

// Where each index comes in `chosen`, or -1.
std::vector<std::int64_t> places_in(const std::vector<std::int64_t>& chosen, std::size_t size) {
  std::vector<std::int64_t> places(size, -1);
  for (std::int64_t place = 0; place < std::ssize(chosen); ++place) places[chosen[place]] = place;
  return places;
}

Footprint region_footprint(const Communicator& comm, const Hierarchy& hierarchy,
                           const Region& region) {
  const GridMap& grid = hierarchy.grid;
  std::vector<LocalIndex> cells;
  Distribution ids{grid.ids->size};
  for (LocalIndex cell = 0; cell < hierarchy.count(Level::gridcell); ++cell) {
    // A box on a structured grid is made of whole rows and columns.
    const std::int64_t id = grid.ids->positions[cell];
    const double lat = grid.structured ? grid.lat_axis[id / grid.row_length()] : grid.lat[cell];
    const double lon = grid.structured ? grid.lon_axis[id % grid.row_length()] : grid.lon[cell];
    if (!in_region(region, lat, lon)) continue;
    cells.push_back(cell);
    ids.positions.push_back(id);
  }
  std::int64_t total = std::ssize(cells);
  comm.sum({&total, 1});
  if (total == 0) {
    fail(ErrorKind::config,
         "hist_region (lat {} to {}, lon {} east to {}) holds the centre of no land cell; widen or "
         "move it",
         region.south, region.north, region.west, region.east);
  }
  Selection subset = select_cells(comm, hierarchy, cells, ids);
  if (!grid.structured) {
    const DistributionPtr list = subset[Level::gridcell]->where;
    return {Footprint::Shape::unstructured, std::move(subset), list};
  }
  RegionWindow window = window_of(region, grid);
  const auto row_places = places_in(window.rows, grid.lat_axis.size());
  const auto column_places = places_in(window.columns, grid.lon_axis.size());
  const std::int64_t width = std::ssize(window.columns);
  for (std::int64_t& id : ids.positions) {
    id = row_places[id / grid.row_length()] * width + column_places[id % grid.row_length()];
  }
  return {Footprint::Shape::lat_lon, std::move(subset),
          make_distribution(std::ssize(window.rows) * width, std::move(ids.positions)),
          std::move(window.lat_axis), std::move(window.lon_axis)};
}

Footprint site_footprint(const Communicator& comm, const Hierarchy& hierarchy,
                         const std::string& path) {
  Footprint footprint{Footprint::Shape::sites};
  footprint.sites =
      parse_sites(comm.from_root([&] { return read_text(path, max_sites_bytes); }), path);
  std::vector<LocalIndex> cells;
  Distribution order{std::ssize(footprint.sites)};
  for (const NearestCell& nearest : nearest_cells(comm, hierarchy.grid, footprint.sites)) {
    if (nearest.cell >= 0) {
      cells.push_back(nearest.cell);
      order.positions.push_back(std::ssize(footprint.distances_km));
    }
    footprint.distances_km.push_back(nearest.distance_km);
  }
  footprint.subset = select_cells(comm, hierarchy, cells, order);
  footprint.map = (*footprint.subset)[Level::gridcell]->where;
  return footprint;
}

// The width of the grid's largest cell: a site that is farther than this lies in no land cell.
double cell_width_km(const Communicator& comm, const GridMap& grid) {
  constexpr double km_per_degree = 111.2;
  constexpr double without_a_hint = 100;
  double widest = 0;
  for (const auto* axis : {&grid.lat_axis, &grid.lon_axis}) {
    for (std::size_t i = 1; i < axis->size(); ++i) {
      widest = std::max(widest,
                        std::abs(std::remainder((*axis)[i] - (*axis)[i - 1], 360)) * km_per_degree);
    }
  }
  if (grid.area && widest == 0) {
    for (const double area : *grid.area) widest = std::max(widest, std::sqrt(area));
  }
  double negated = -widest;
  comm.minimum({&negated, 1});
  return negated < 0 ? -negated : without_a_hint;
}

void report_far_sites(const Footprint& footprint, double limit_km, const std::string& where,
                      Findings& findings) {
  constexpr std::size_t most_named = 10;
  std::vector<std::string> named;
  std::int64_t far = 0;
  for (std::size_t s = 0; s < footprint.sites.size(); ++s) {
    if (footprint.distances_km[s] <= limit_km) continue;
    ++far;
    if (named.size() < most_named) {
      named.push_back(
          fmt::format("{} ({:.0f} km)", footprint.sites[s].name, footprint.distances_km[s]));
    }
  }
  if (far == 0) return;
  findings.warn(
      where, fmt::format(
                 "hist_sites: {} of the sites lie more than {:.0f} km from any land cell's centre, "
                 "such as {}; check their lat and lon, and see site_distance in the file",
                 far, limit_km, joined(named, ", ")));
}

}  // namespace

bool in_region(const Region& region, double lat, double lon) {
  return in_latitudes(region, lat) && in_longitudes(region, lon);
}

RegionWindow window_of(const Region& region, const GridMap& grid) {
  RegionWindow window;
  for (std::int64_t row = 0; row < std::ssize(grid.lat_axis); ++row) {
    if (!in_latitudes(region, grid.lat_axis[row])) continue;
    window.rows.push_back(row);
    window.lat_axis.push_back(grid.lat_axis[row]);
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
  for (const auto& [lon, column] : columns) {
    window.columns.push_back(column);
    window.lon_axis.push_back(lon);
  }
  return window;
}

Footprint whole_footprint(const GridMap& grid) {
  return {grid.structured ? Footprint::Shape::lat_lon : Footprint::Shape::unstructured,
          std::nullopt, grid.ids, grid.lat_axis, grid.lon_axis};
}

Footprint make_footprint(const Communicator& comm, const Hierarchy& hierarchy,
                         const TapeSettings& settings, Findings& findings) {
  Footprint footprint = whole_footprint(hierarchy.grid);
  const std::string where =
      place_of(settings.places, settings.region ? "hist_region" : "hist_sites");
  const auto error = attempt([&] {
    if (settings.region) {
      footprint = region_footprint(comm, hierarchy, *settings.region);
    } else if (!settings.sites.empty()) {
      footprint = site_footprint(comm, hierarchy, settings.sites);
      report_far_sites(footprint, cell_width_km(comm, hierarchy.grid), where, findings);
    }
  });
  if (error) findings.error(where, error->what());
  return footprint;
}

}  // namespace landio
