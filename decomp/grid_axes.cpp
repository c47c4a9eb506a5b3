#include "decomp/grid_axes.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <functional>

#include "core/sphere.hpp"

namespace landio {
namespace {

using Bands = std::vector<Band>;

constexpr double float_degrees = 1e-4;  // Floats hold longitudes to about a third of this.

bool rises(const std::vector<double>& axis) {
  return std::ranges::adjacent_find(axis, std::greater_equal()) == axis.end();
}

bool is_ordered(const std::vector<double>& axis) {
  return rises(axis) || std::ranges::adjacent_find(axis, std::less_equal()) == axis.end();
}

// Only whole turns are added, and no column moves, so part-filled files of any age can go on.
std::vector<double> without_jumps(const std::vector<double>& lon) {
  if (rises(lon)) return lon;
  std::vector<double> turns{0};
  for (std::size_t i = 1; i < lon.size(); ++i)
    turns.push_back(turns.back() + std::floor((lon[i - 1] - lon[i]) / 360 + 0.5));
  const double too_far = turns.back() > 0 && lon.back() + 360 * turns.back() >= 360 ? 1 : 0;
  std::vector<double> turned = lon;
  for (std::size_t i = 0; i < lon.size(); ++i) turned[i] += 360 * (turns[i] - too_far);
  return is_ordered(turned) ? turned : lon;
}

// Collective. The extent of each row's or column's corners. Nothing unless they tile the axis.
std::optional<Bands> bands_of_corners(const Communicator& comm, const GridMap& grid,
                                      const std::vector<double>& centres, bool is_lat) {
  const Mesh& mesh = grid.mesh;
  if (mesh.corners == 0) return std::nullopt;
  const auto is_pole = [](double lat) { return std::abs(lat) > 90 - float_degrees; };
  std::vector<double> least(2 * centres.size(), 1e9);  // Of the corners, and of their negatives.
  for (std::size_t p = 0; p < mesh.lat.size(); ++p) {
    const auto [row, column] = std::div(mesh.ids->positions[p], grid.row_length());
    const std::int64_t i = is_lat ? row : column;
    const auto lats = std::span(mesh.corner_lat).subspan(p * mesh.corners, mesh.corners);
    for (std::int64_t c = 0; c < mesh.corners; ++c) {
      // A pole's longitude may be anything.
      if (!is_lat && is_pole(lats[c]) && !std::ranges::all_of(lats, is_pole)) continue;
      const double lon = mesh.corner_lon[p * mesh.corners + c];
      const double edge = is_lat ? lats[c] : lon + 360 * std::nearbyint((centres[i] - lon) / 360);
      least[2 * i] = std::min(least[2 * i], edge);
      least[2 * i + 1] = std::min(least[2 * i + 1], -edge);
    }
  }
  comm.minimum(least);
  Bands bands;
  for (std::size_t i = 0; i < centres.size(); ++i) {
    const double low = least[2 * i];
    const double high = -least[2 * i + 1];
    if (low >= high || centres[i] < low - float_degrees || centres[i] > high + float_degrees)
      return std::nullopt;
    bands.push_back({centres[i], rises(centres) ? std::array{low, high} : std::array{high, low}});
    if (i > 0 && !bands[i].adjoins(bands[i - 1])) return std::nullopt;
  }
  return bands;
}

// At either end, a band reaches as far outwards as inwards. A lone one gets no width.
Bands halfway_bands(const std::vector<double>& centres) {
  Bands bands;
  for (const double centre : centres) {
    const double edge = bands.empty() ? centre : (bands.back().centre + centre) / 2;
    if (!bands.empty()) bands.back().edges[1] = edge;
    bands.push_back({centre, {edge, centre}});
  }
  bands.front().edges[0] = 2 * centres.front() - bands.front().edges[1];
  bands.back().edges[1] = 2 * centres.back() - bands.back().edges[0];
  return bands;
}

// The centres of a Gaussian grid are uneven, and the last is less than a row from its pole.
Bands halfway_rows(const std::vector<double>& lat) {
  Bands rows = halfway_bands(lat);
  const auto is_last = [](const Band& row) { return 90 - std::abs(row.centre) < row.width(); };
  const double middle = rows[rows.size() / 2].width();
  if (lat.front() * lat.back() < 0 && is_last(rows.front()) && is_last(rows.back()) &&
      std::abs(rows.front().width() - middle) > 1e-3 * middle) {
    rows.front().edges[0] = std::copysign(90, lat.front());
    rows.back().edges[1] = std::copysign(90, lat.back());
  }
  return rows;
}

// Round the Earth, the first and the last column are neighbours too.
Bands halfway_columns(const std::vector<double>& lon) {
  Bands columns = halfway_bands(lon);
  const double turn = std::copysign(360, lon.back() - lon.front());
  const double gap = 360 - std::abs(lon.back() - lon.front());
  if (gap >= 0 && gap < 1.25 * std::max(columns.front().width(), columns.back().width())) {
    columns.front().edges[0] = (lon.back() - turn + lon.front()) / 2;
    columns.back().edges[1] = columns.front().edges[0] + turn;
  }
  return columns;
}

void keep_to_the_poles(Bands& rows) {
  for (Band& row : rows) {
    for (double& edge : row.edges) edge = std::clamp(edge, -90.0, 90.0);
  }
}

// Collective. A lone row or column has no neighbour to tell its width, so it gets that which gives
// the cells their area. Without areas they are square, and a lone cell is one degree wide.
void widen_lone_bands(const Communicator& comm, GridMap& grid) {
  const auto sine = [](double degrees) { return maths::sin(degrees * radians_per_degree); };
  const auto widen = [&](Band& lone, const Band& other, const auto& width_for) {
    if (lone.width() > 0) return;
    double width = 0;
    for (std::size_t c = 0; grid.area && c < grid.area->size(); ++c) {
      const auto [row, column] = std::div(grid.ids->positions[c], grid.row_length());
      const double steradians = (*grid.area)[c] / (earth_radius_km * earth_radius_km);
      if (!std::isgreater(steradians, 0) || steradians > 4 * std::numbers::pi) continue;
      width = std::max(width, width_for(grid.rows[row], grid.columns[column], steradians));
    }
    comm.maximum({&width, 1});
    width = width > 0 ? std::min(width / radians_per_degree, 360.0) : other.width();
    const double reach = width > 0 ? width / 2 : 0.5;
    lone.edges = {lone.centre - reach, lone.centre + reach};
  };
  widen(grid.rows[0], grid.columns[0], [&](const Band& row, const Band& column, double steradians) {
    const double ring = maths::cos(row.centre * radians_per_degree);
    const double across =
        column.width() > 0 ? column.width() * radians_per_degree : std::sqrt(steradians / ring);
    const double rise = steradians / std::min(across, 2 * std::numbers::pi);
    if (const double half = rise / 2; half < ring * ring) return 2 * maths::asin(half / ring);
    // The row is cut off at its pole.
    const double far_edge = maths::asin(std::max(1 - rise, -1.0));
    return 2 * (std::abs(row.centre) * radians_per_degree - far_edge);
  });
  keep_to_the_poles(grid.rows);
  widen(grid.columns[0], grid.rows[0], [&](const Band& row, const Band&, double steradians) {
    return steradians / std::abs(sine(row.edges[1]) - sine(row.edges[0]));
  });
}

}  // namespace

void find_bands(const Communicator& comm, GridMap& grid) {
  if (!grid.structured) return;
  const std::vector<double>& lat = grid.lat_axis;
  const std::vector<double> lon = without_jumps(grid.lon_axis);
  const auto is_on_earth = [](double degrees) { return std::abs(degrees) <= 90.001; };
  if (is_ordered(lat) && is_ordered(lon) && std::ranges::all_of(lat, is_on_earth)) {
    grid.rows = bands_of_corners(comm, grid, lat, true).value_or(halfway_rows(lat));
    grid.columns = bands_of_corners(comm, grid, lon, false).value_or(halfway_columns(lon));
    widen_lone_bands(comm, grid);
  }
  grid.mesh = {};
}

std::optional<std::string> fault_of_longitudes(const std::vector<double>& lon) {
  const std::vector<double> turned = without_jumps(lon);
  std::vector<std::pair<double, std::size_t>> meridians;
  meridians.reserve(lon.size());
  for (std::size_t i = 0; i < lon.size(); ++i)
    meridians.emplace_back(lon[i] - 360 * std::floor((lon[i] + float_degrees) / 360), i);
  std::ranges::sort(meridians);
  for (std::size_t m = 1; m < meridians.size(); ++m) {
    const auto [a, b] = std::minmax(meridians[m - 1].second, meridians[m].second);
    if (meridians[m].first - meridians[m - 1].first < float_degrees &&
        std::abs(turned[a] - turned[b]) > 180) {
      return fmt::format(
          "the grid's columns {} and {} (from 1) lie at the longitudes {:g} and {:g}, which are "
          "one meridian, so its land would count twice",
          a + 1, b + 1, lon[a], lon[b]);
    }
  }
  return std::nullopt;
}

}  // namespace landio
