#include "history/select/find_cells.hpp"

#include <algorithm>
#include <cmath>

#include "core/files.hpp"
#include "core/text.hpp"
#include "history/remap/read_map.hpp"
#include "history/select/nearest_cell.hpp"

namespace landio {
namespace {

TapeCells cells_of_region(const Communicator& comm, const Hierarchy& hierarchy,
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
  check_has_cells(region, total);
  return {select_cells(comm, hierarchy, cells, ids)};
}

TapeCells cells_of_sites(const Communicator& comm, const Hierarchy& hierarchy,
                         const std::string& path) {
  TapeCells found;
  found.sites = parse_sites(comm.from_root([&] { return read_text(path, max_sites_bytes); }), path);
  std::vector<LocalIndex> cells;
  Distribution order{std::ssize(found.sites)};
  for (const NearestCell& nearest : nearest_cells(comm, hierarchy.grid, found.sites)) {
    if (nearest.cell >= 0) {
      cells.push_back(nearest.cell);
      order.positions.push_back(std::ssize(found.distances_km));
    }
    found.distances_km.push_back(nearest.distance_km);
  }
  found.subset = select_cells(comm, hierarchy, cells, order);
  return found;
}

// The width of the grid's largest cell: a site that is farther than this lies in no land cell.
double cell_width_km(const Communicator& comm, const Model& model) {
  const GridMap& grid = model.hierarchy.grid;
  constexpr double km_per_degree = 111.2;
  constexpr double without_a_hint = 100;
  double widest = 0;
  for (const auto* axis : {&grid.lat_axis, &grid.lon_axis}) {
    for (std::size_t i = 1; i < axis->size(); ++i) {
      widest = std::max(widest,
                        std::abs(std::remainder((*axis)[i] - (*axis)[i - 1], 360)) * km_per_degree);
    }
  }
  if (grid.area && widest == 0 && !fault_of_areas(model)) {
    for (const double area : *grid.area) widest = std::max(widest, std::sqrt(area));
  }
  double negated = -widest;
  comm.minimum({&negated, 1});
  return negated < 0 ? -negated : without_a_hint;
}

void report_far_sites(const TapeCells& found, double limit_km, const std::string& where,
                      Findings& findings) {
  constexpr std::size_t most_named = 10;
  std::vector<std::string> named;
  std::int64_t far = 0;
  for (std::size_t s = 0; s < found.sites.size(); ++s) {
    if (found.distances_km[s] <= limit_km) continue;
    ++far;
    if (named.size() < most_named) {
      named.push_back(fmt::format("{} ({:.0f} km)", found.sites[s].name, found.distances_km[s]));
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

TapeCells find_cells(const HistoryContext& context, const TapeSettings& settings,
                     Findings& findings) {
  const Communicator& comm = context.comm;
  const Hierarchy& hierarchy = context.model.hierarchy;
  if (!settings.map.empty()) return {.regridding = read_map(context, settings, findings)};
  if (settings.region) return cells_of_region(comm, hierarchy, *settings.region);
  if (settings.sites.empty()) return {};
  TapeCells found = cells_of_sites(comm, hierarchy, settings.sites);
  report_far_sites(found, cell_width_km(comm, context.model),
                   place_of(settings.places, "hist_sites"), findings);
  return found;
}

}  // namespace landio
