#include "history/select/nearest_cell.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <numbers>

namespace landio {
namespace {

using UnitVector = std::array<double, 3>;

UnitVector on_sphere(double lat, double lon) {
  constexpr double radian = std::numbers::pi / 180;
  const double ring = std::cos(lat * radian);
  return {ring * std::cos(lon * radian), ring * std::sin(lon * radian), std::sin(lat * radian)};
}

// A k-d tree of this rank's cells. Each range's middle node splits it, and holds its bounding box.
class CellTree {
 public:
  explicit CellTree(const GridMap& grid) {
    nodes_.reserve(grid.lat.size());
    for (LocalIndex cell = 0; cell < std::ssize(grid.lat); ++cell) {
      nodes_.push_back({on_sphere(grid.lat[cell], grid.lon[cell]), cell});
    }
    build(nodes_);
  }

  // Calls visit(cell, d) for the cells whose squared chord d is within `limit`, which it may lower.
  template <class Visit>
  void search(const UnitVector& site, const double& limit, const Visit& visit) const {
    search(nodes_, site, limit, visit);
  }

 private:
  struct Node {
    UnitVector place;
    LocalIndex cell;
    int axis = 0;
    UnitVector low{};
    UnitVector high{};
  };

  static void build(std::span<Node> nodes) {
    if (nodes.empty()) return;
    UnitVector low = nodes.front().place;
    UnitVector high = low;
    int axis = 0;
    for (int a = 0; a < 3; ++a) {
      for (const Node& node : nodes) {
        low[a] = std::min(low[a], node.place[a]);
        high[a] = std::max(high[a], node.place[a]);
      }
      if (high[a] - low[a] > high[axis] - low[axis]) axis = a;
    }
    const std::size_t middle = nodes.size() / 2;
    std::nth_element(
        nodes.begin(), nodes.begin() + middle, nodes.end(),
        [axis](const Node& a, const Node& b) { return a.place[axis] < b.place[axis]; });
    nodes[middle] = {nodes[middle].place, nodes[middle].cell, axis, low, high};
    build(nodes.first(middle));
    build(nodes.subspan(middle + 1));
  }

  static double squared_gap(const UnitVector& site, const UnitVector& low, const UnitVector& high) {
    double sum = 0;
    for (int a = 0; a < 3; ++a) {
      const double gap = site[a] - std::clamp(site[a], low[a], high[a]);
      sum += gap * gap;
    }
    return sum;
  }

  template <class Visit>
  static void search(std::span<const Node> nodes, const UnitVector& site, const double& limit,
                     const Visit& visit) {
    if (nodes.empty()) return;
    const std::size_t middle = nodes.size() / 2;
    const Node& node = nodes[middle];
    if (squared_gap(site, node.low, node.high) > limit) return;
    if (const double d = squared_gap(site, node.place, node.place); d <= limit) visit(node.cell, d);
    std::array halves{nodes.first(middle), nodes.subspan(middle + 1)};
    if (site[node.axis] > node.place[node.axis]) std::swap(halves[0], halves[1]);
    for (const auto half : halves) search(half, site, limit, visit);
  }

  std::vector<Node> nodes_;
};

}  // namespace

std::vector<NearestCell> nearest_cells(const Communicator& comm, const GridMap& grid,
                                       std::span<const Site> sites) {
  constexpr double earth_radius_km = 6371.22;
  constexpr double tie_margin = 1e-12;  // In radii: a few micrometres.
  const CellTree tree(grid);
  std::vector<double> least(sites.size(), std::numeric_limits<double>::max());
  for (std::size_t s = 0; s < sites.size(); ++s) {
    tree.search(on_sphere(sites[s].lat, sites[s].lon), least[s],
                [&](LocalIndex, double d) { least[s] = d; });
  }
  comm.minimum(least);

  const auto& ids = grid.ids->positions;
  std::vector<NearestCell> nearest(sites.size());
  std::vector<std::int64_t> lowest(sites.size(), std::numeric_limits<std::int64_t>::max());
  for (std::size_t s = 0; s < sites.size(); ++s) {
    const double chord = std::sqrt(least[s]);
    nearest[s].distance_km = 2 * earth_radius_km * std::asin(std::min(chord / 2, 1.0));
    tree.search(on_sphere(sites[s].lat, sites[s].lon), (chord + tie_margin) * (chord + tie_margin),
                [&](LocalIndex cell, double) {
                  if (ids[cell] > lowest[s]) return;
                  lowest[s] = ids[cell];
                  nearest[s].cell = cell;
                });
  }
  comm.minimum(lowest);
  for (std::size_t s = 0; s < sites.size(); ++s) {
    if (nearest[s].cell >= 0 && ids[nearest[s].cell] != lowest[s]) nearest[s].cell = -1;
  }
  return nearest;
}

}  // namespace landio
