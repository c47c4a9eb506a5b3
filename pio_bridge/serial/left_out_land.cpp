#include "pio_bridge/serial/left_out_land.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <utility>

#include "core/errors.hpp"
#include "core/maths.hpp"
#include "core/sphere.hpp"

namespace landio {
namespace {

using SpaceVector = std::array<double, 3>;

// The place at that angle from a centre, on that bearing.
SpaceVector place_beside(double lat, double lon, double angle, double bearing) {
  const SpaceVector centre = place_at(lat, lon);
  const SpaceVector north = place_at(lat + 90, lon);
  const SpaceVector east = place_at(0, lon + 90);
  SpaceVector place{};
  for (std::size_t d = 0; d < place.size(); ++d) {
    const double aside = maths::cos(bearing) * north.at(d) + maths::sin(bearing) * east.at(d);
    place.at(d) = maths::cos(angle) * centre.at(d) + maths::sin(angle) * aside;
  }
  return place;
}

SpaceVector cross(const SpaceVector& a, const SpaceVector& b) {
  return {a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]};
}

double dot(const SpaceVector& a, const SpaceVector& b) {
  return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

// The planes of a convex cell's edges, by normals that point inwards.
std::vector<SpaceVector> edges_of(std::span<const double> target, std::int64_t corners) {
  const auto corner = [&](std::int64_t c) {
    const std::int64_t at = MapFile::first_corner + c % corners;
    return place_at(target[at], target[at + corners]);
  };
  const SpaceVector centre = place_at(target[MapFile::lat], target[MapFile::lon]);
  std::vector<SpaceVector> normals;
  for (std::int64_t c = 0; c < corners; ++c) {
    const SpaceVector normal = cross(corner(c), corner(c + 1));
    const double length = std::sqrt(dot(normal, normal));
    if (!std::isgreater(length, 1e-12)) continue;  // A repeated corner.
    const double inwards = std::copysign(1 / length, dot(normal, centre));
    normals.push_back({normal[0] * inwards, normal[1] * inwards, normal[2] * inwards});
  }
  return normals;
}

}  // namespace

// A cell that the map takes a part of may lie on the rim, unless a ring around it is inside too.
void LeftOutLand::add_land(std::int64_t id, const MapFile::Source& source) {
  if (!shape_.is_conservative || source.mapped > 0.99) return;
  if (shape_.is_global) return suspects_.push_back({id, 0});
  if (source.mapped != 0 && source.reach == 0) return;
  const int ring = source.mapped == 0 ? 0 : 16;
  const double angle = 2 * maths::asin(std::min(source.reach / 2, 1.0));
  probes_.push_back({place_at(source.lat, source.lon), suspects_.size()});
  for (int k = 0; k < ring; ++k) {
    const double bearing = 2 * std::numbers::pi * k / ring;
    probes_.push_back({place_beside(source.lat, source.lon, angle, bearing), suspects_.size()});
  }
  suspects_.push_back({id, 1 + ring});
}

// Tools take an edge for a great circle or for a parallel, so a place must be inside by both.
void LeftOutLand::look_in(std::span<const double> targets) {
  if (shape_.corners == 0 || probes_.empty()) return;
  constexpr double rounding = 1e-12;
  const auto height = [](const Probe& probe) { return probe.place[2]; };
  if (!std::exchange(is_sorted_, true)) std::ranges::sort(probes_, {}, height);
  for (; !targets.empty(); targets = targets.subspan(shape_.columns())) {
    const auto [south, north] =
        std::ranges::minmax(targets.subspan(MapFile::first_corner, shape_.corners));
    const auto first =
        std::ranges::lower_bound(probes_, place_at(south, 0)[2] - rounding, {}, height);
    const auto last =
        std::ranges::upper_bound(probes_, place_at(north, 0)[2] + rounding, {}, height);
    if (first >= last) continue;
    const std::vector<SpaceVector> edges = edges_of(targets, shape_.corners);
    for (Probe& probe : std::span(first, last)) {
      const auto is_within = [&](const SpaceVector& edge) {
        return dot(edge, probe.place) >= -rounding;
      };
      if (probe.is_inside || edges.size() < 3 || !std::ranges::all_of(edges, is_within)) continue;
      probe.is_inside = true;
      --suspects_[probe.suspect].probes_outside;
    }
  }
}

std::vector<std::int64_t> LeftOutLand::cells() const {
  std::vector<std::int64_t> ids;
  for (const Suspect& suspect : suspects_) {
    if (suspect.probes_outside == 0) ids.push_back(suspect.id);
  }
  return ids;
}

void check_none_left_out(const std::string& path, std::int64_t count, std::int64_t first_id) {
  if (count == 0) return;
  fail(ErrorKind::config,
       "hist_map: {} leaves out {} of the land cells inside its target grid, wholly or in part, "
       "first cell {} (counting from 0), so totals would be too small; make the map again without "
       "masks",
       path, count, first_id);
}

}  // namespace landio
