#include "history/select/find_cells.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <map>

#include "core/files.hpp"
#include "core/text.hpp"
#include "decomp/point_tree.hpp"
#include "history/remap/read_map.hpp"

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

// Each site gets the nearest land cell on the sphere. Of cells equally near, to within rounding,
// the one with the lowest id wins, so that no layout changes the answer.
TapeCells cells_of_sites(const Communicator& comm, const Hierarchy& hierarchy,
                         const std::vector<Site>& sites) {
  const GridMap& grid = hierarchy.grid;
  constexpr double tie_margin = 1e-12;  // In radii: a few micrometres.
  const auto& ids = grid.ids->positions;
  std::vector<Spot> spots;
  spots.reserve(ids.size());
  for (std::size_t c = 0; c < ids.size(); ++c)
    spots.push_back({.place = place_at(grid.lat[c], grid.lon[c]), .id = ids[c]});
  const PointTree tree(std::move(spots));
  const auto spot_of = [&](std::size_t s) { return Spot{place_at(sites[s].lat, sites[s].lon)}; };

  std::vector<double> least(sites.size(), Nearest().chord);
  for (std::size_t s = 0; s < sites.size(); ++s)
    tree.search(spot_of(s), least[s], [&](std::int64_t, double chord) { least[s] = chord; });
  comm.minimum(least);

  std::vector<std::int64_t> lowest(sites.size(), std::numeric_limits<std::int64_t>::max());
  for (std::size_t s = 0; s < sites.size(); ++s) {
    tree.search(spot_of(s), least[s] + tie_margin,
                [&](std::int64_t id, double) { lowest[s] = std::min(lowest[s], id); });
  }
  comm.minimum(lowest);

  std::map<std::int64_t, LocalIndex> own;  // By id.
  for (LocalIndex cell = 0; cell < std::ssize(ids); ++cell) own[ids[cell]] = cell;
  std::vector<LocalIndex> cells;
  Distribution order{std::ssize(sites)};
  std::vector<double> distances_km;
  for (std::int64_t s = 0; s < std::ssize(sites); ++s) {
    distances_km.push_back(Nearest{.chord = least[s]}.kilometres());
    if (!own.contains(lowest[s])) continue;
    cells.push_back(own.at(lowest[s]));
    order.positions.push_back(s);
  }
  return {select_cells(comm, hierarchy, cells, order), sites, distances_km};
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
  comm.maximum({&widest, 1});
  return widest > 0 ? widest : without_a_hint;
}

}  // namespace

TapeCells find_cells(const HistoryContext& context, const TapeSettings& settings,
                     Findings& findings) {
  const Communicator& comm = context.comm;
  const Hierarchy& hierarchy = context.model.hierarchy;
  if (!settings.map.empty()) return {.regridding = read_map(context, settings, findings)};
  if (settings.region) return cells_of_region(comm, hierarchy, *settings.region);
  if (settings.sites.empty()) return {};
  const auto text = comm.from_root([&] { return read_text(settings.sites, max_sites_bytes); });
  TapeCells found = cells_of_sites(comm, hierarchy, parse_sites(text, settings.sites));
  const double limit_km = cell_width_km(comm, context.model);
  std::vector<std::string> far;
  for (std::size_t s = 0; s < found.sites.size(); ++s) {
    if (found.distances_km[s] > limit_km)
      far.push_back(fmt::format("{} ({:.0f} km)", found.sites[s].name, found.distances_km[s]));
  }
  if (far.empty()) return found;
  findings.warn(place_of(settings.places, "hist_sites"),
                fmt::format("hist_sites: {} of the sites lie more than {:.0f} km from any land "
                            "cell's centre: {}; check their lat and lon, and see site_distance in "
                            "the file",
                            far.size(), limit_km, first_few(far)));
  return found;
}

}  // namespace landio
