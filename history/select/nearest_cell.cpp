#include "history/select/nearest_cell.hpp"

#include <limits>
#include <map>

#include "decomp/point_tree.hpp"

namespace landio {

std::vector<NearestCell> nearest_cells(const Communicator& comm, const GridMap& grid,
                                       std::span<const Site> sites) {
  constexpr double tie_margin = 1e-12;  // In radii: a few micrometres.
  const auto& ids = grid.ids->positions;
  std::vector<Spot> cells;
  cells.reserve(ids.size());
  for (std::size_t c = 0; c < ids.size(); ++c)
    cells.push_back({.place = place_at(grid.lat[c], grid.lon[c]), .id = ids[c]});
  const PointTree tree(std::move(cells));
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

  std::map<std::int64_t, LocalIndex> chosen;  // By id.
  for (const std::int64_t id : lowest) chosen[id] = -1;
  for (LocalIndex cell = 0; cell < std::ssize(ids); ++cell) {
    if (const auto found = chosen.find(ids[cell]); found != chosen.end()) found->second = cell;
  }
  std::vector<NearestCell> nearest;
  nearest.reserve(sites.size());
  for (std::size_t s = 0; s < sites.size(); ++s)
    nearest.push_back({chosen[lowest[s]], Nearest{.chord = least[s]}.kilometres()});
  return nearest;
}

}  // namespace landio
