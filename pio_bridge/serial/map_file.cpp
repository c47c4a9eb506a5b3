#include "pio_bridge/serial/map_file.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <span>

#include "core/errors.hpp"
#include "core/hash.hpp"
#include "core/sphere.hpp"
#include "core/text.hpp"

namespace landio {
namespace {

constexpr double rounding_degrees = 1e-4;  // Floats hold longitudes to about a third of this.
constexpr const char* remake_map = "make the map from this run's grid, with its ocean points";

bool is_pole(double lat) {
  return std::abs(lat) > 90 - rounding_degrees;
}

double turned_towards(double wanted, double lon) {
  return lon + 360 * std::nearbyint((wanted - lon) / 360);
}

// Tools disagree on where a cell's centre is, and most of all at a pole. Even so, a grid that is
// shifted by half a cell must not pass.
double tolerance_of(double lat, double lon, std::span<const double> corner_lat,
                    std::span<const double> corner_lon) {
  double reach = 0;
  for (std::size_t c = 0; c < corner_lat.size(); ++c) {
    reach = std::max(reach, chord_between(lat, lon, corner_lat[c], corner_lon[c]));
  }
  const bool is_polar = std::ranges::any_of(corner_lat, is_pole);
  return (is_polar ? reach : reach / 3) + 10 * rounding_degrees * radians_per_degree;
}

}  // namespace

MapFile::MapFile(std::string path) : file_(std::move(path)) {
  shape_ = {.sources = length_of("xc_a"), .links = length_of("S"), .targets = length_of("xc_b")};
  shape_.corners = corners_of("yv_b", "xv_b", shape_.targets);
  if (file_.schema().find_variable("dst_grid_dims") != nullptr && length_of("dst_grid_dims") == 2) {
    const auto dims = read("dst_grid_dims", 2, 0);
    if (dims[0] >= 1 && dims[1] >= 1 && dims[0] * dims[1] == static_cast<double>(shape_.targets))
      shape_.row_length = std::llround(dims[0]);
  }
  const auto add_to_checksum = [&](const auto& values) {
    shape_.checksum = hash_of(bytes_of(shape_.checksum) + bytes_of(values.data(), values.size()));
  };
  for (std::int64_t first = 0; first < shape_.links; first += block) add_to_checksum(links(first));

  bool is_rectangular = shape_.row_length > 0;
  for (std::int64_t first = 0; first < shape_.targets; first += block) {
    const std::vector<double> all = targets(first);
    add_to_checksum(all);
    for (std::int64_t t = 0; t * shape_.columns() < std::ssize(all); ++t) {
      const double* values = &all[t * shape_.columns()];
      shape_.has_area = shape_.has_area || values[area] > 0;
      is_rectangular = is_rectangular && extend_axes(first + t, values);
    }
  }
  if (!is_rectangular) {
    lat_axis_.clear();
    lon_axis_.clear();
    if (shape_.row_length == 1 || shape_.row_length == shape_.targets) shape_.row_length = 0;
  }
  // CF wants the edges in the direction of their axis.
  for (auto* axis : {&lat_axis_, &lon_axis_}) {
    if (axis->empty() || axis->front().centre <= axis->back().centre) continue;
    for (Band& band : *axis) std::swap(band.edges[0], band.edges[1]);
  }
}

std::int64_t MapFile::length_of(const char* name) const {
  const Variable* variable = file_.schema().find_variable(name);
  if (variable == nullptr || file_.schema().values(*variable) == 0) {
    fail(ErrorKind::bad_file,
         "{} has no values of '{}'; give a weights file with both of its grids, as "
         "ESMF_RegridWeightGen (without --weight_only), ncremap and GenerateOfflineMap write it",
         file_.path(), name);
  }
  return file_.schema().values(*variable);
}

// A tool that was given no corners writes one number for all.
std::int64_t MapFile::corners_of(const char* lat_name, const char* lon_name,
                                 std::int64_t points) const {
  constexpr std::int64_t most_corners = 256;
  const Variable* variable = file_.schema().find_variable(lat_name);
  const std::int64_t corners = variable == nullptr ? 0 : file_.schema().values(*variable) / points;
  if (corners < 3 || corners > most_corners || !file_.schema().find_variable(lon_name)) return 0;
  const auto first = file_.read_doubles(*variable, 0, corners, 0);
  return std::ranges::count(first, first[0]) == corners ? 0 : corners;
}

std::vector<double> MapFile::read(const char* name, std::int64_t size, std::int64_t first,
                                  std::int64_t width, std::optional<double> otherwise) const {
  const std::int64_t count = std::min(block, size - first) * width;
  const Variable* variable = file_.schema().find_variable(name);
  if (count == 0 || (variable == nullptr && otherwise)) {
    std::vector<double> same(count, otherwise.value_or(0));
    return same;
  }
  if (const std::int64_t length = length_of(name); length != size * width) {
    fail(ErrorKind::bad_file, "'{}' of {} has {} values and not {}; make the map again", name,
         file_.path(), length, size * width);
  }
  std::vector<double> values = file_.read_doubles(*variable, first * width, count);
  const bool is_angle = name[0] == 'x' || name[0] == 'y';
  if (is_angle && to_lower(variable->attributes.text("units")).starts_with("rad")) {
    for (double& value : values) value /= radians_per_degree;
  }
  return values;
}

std::vector<MapFile::Link> MapFile::links(std::int64_t first) const {
  const auto rows = read("row", shape_.links, first);
  const auto columns = read("col", shape_.links, first);
  const auto weights = read("S", shape_.links, first);
  const auto is_among = [](double index, std::int64_t size) {
    return std::isfinite(index) && index >= 1 && index <= static_cast<double>(size);
  };
  std::vector<Link> all;
  for (std::int64_t k = 0; k < std::ssize(weights); ++k) {
    if (!is_among(rows[k], shape_.targets) || !is_among(columns[k], shape_.sources) ||
        !std::isless(std::abs(weights[k]), 1e30)) {
      fail(ErrorKind::bad_file,
           "entry {} of {} has row {}, col {} and S {}, but rows run from 1 to {}, cols from 1 to "
           "{}, and S must be a number; make the map again",
           first + k + 1, file_.path(), rows[k], columns[k], weights[k], shape_.targets,
           shape_.sources);
    }
    all.push_back({std::llround(columns[k]) - 1, std::llround(rows[k]) - 1, weights[k]});
  }
  return all;
}

std::vector<MapFile::Source> MapFile::sources(std::int64_t first) const {
  const std::int64_t corners = corners_of("yv_a", "xv_a", shape_.sources);
  const auto lats = read("yc_a", shape_.sources, first);
  const auto lons = read("xc_a", shape_.sources, first);
  const auto mask = read("mask_a", shape_.sources, first, 1, 1);
  const auto corner_lat = read("yv_a", shape_.sources, first, corners);
  const auto corner_lon = read("xv_a", shape_.sources, first, corners);
  std::vector<Source> all;
  all.reserve(lats.size());
  for (std::int64_t s = 0; s < std::ssize(lats); ++s) {
    all.push_back(
        {lats[s], lons[s],
         tolerance_of(lats[s], lons[s], std::span(corner_lat).subspan(s * corners, corners),
                      std::span(corner_lon).subspan(s * corners, corners)),
         mask[s] == 0});
  }
  return all;
}

std::vector<double> MapFile::targets(std::int64_t first) const {
  const std::int64_t corners = shape_.corners;
  const auto lats = read("yc_b", shape_.targets, first);
  const auto lons = read("xc_b", shape_.targets, first);
  const auto areas = read("area_b", shape_.targets, first, 1, 0);
  const auto scales = file_.schema().attributes().text("normalization").starts_with("fracarea")
                          ? read("frac_b", shape_.targets, first)
                          : std::vector<double>(lats.size(), 1);
  const std::array corner_values{read("yv_b", shape_.targets, first, corners),
                                 read("xv_b", shape_.targets, first, corners)};
  std::vector<double> all;
  for (std::int64_t t = 0; t < std::ssize(lats); ++t) {
    if (!std::isless(std::abs(lats[t]), 90.01) || !std::isless(std::abs(lons[t]), 1000) ||
        !std::isfinite(areas[t]) || !std::isfinite(scales[t])) {
      fail(ErrorKind::bad_file,
           "target {} of {} has yc_b {}, xc_b {}, area_b {} and frac_b {}; make the map again",
           first + t + 1, file_.path(), lats[t], lons[t], areas[t], scales[t]);
    }
    all.insert(all.end(),
               {lats[t], lons[t], areas[t] * (earth_radius_km * earth_radius_km), scales[t]});
    for (const auto& values : corner_values) {
      all.insert(all.end(), values.begin() + t * corners, values.begin() + (t + 1) * corners);
    }
  }
  return all;
}

bool MapFile::extend_axes(std::int64_t target, const double* values) {
  const auto [row, column] = std::div(target, shape_.row_length);
  constexpr double far = std::numeric_limits<double>::infinity();
  Band along_lat{values[lat], {far, -far}};
  Band along_lon{values[lon], {far, -far}};
  // An axis must not jump back where the tool wrapped its longitudes.
  if (row == 0 && column > 0)
    along_lon.centre = turned_towards(lon_axis_.back().centre, values[lon]);
  const auto widen = [](Band& band, double edge) {
    band.edges = {std::fmin(band.edges[0], edge), std::fmax(band.edges[1], edge)};
  };
  const bool is_one_row = shape_.row_length == shape_.targets;
  for (std::int64_t c = first_corner; c < first_corner + shape_.corners; ++c) {
    widen(along_lat, values[c]);
    // A pole's longitude may be anything.
    if (is_one_row || !is_pole(values[c]))
      widen(along_lon, turned_towards(along_lon.centre, values[c + shape_.corners]));
  }
  if (column == 0) lat_axis_.push_back(along_lat);
  if (row == 0) lon_axis_.push_back(along_lon);
  return std::abs(values[lat] - lat_axis_[row].centre) < rounding_degrees &&
         std::abs(std::remainder(values[lon] - lon_axis_[column].centre, 360)) < rounding_degrees;
}

void check_source_count(const std::string& path, std::int64_t sources, std::int64_t grid_points) {
  if (sources == grid_points) return;
  fail(ErrorKind::config, "hist_map: {} is for a grid of {} points, but this one has {}; {}", path,
       sources, grid_points, remake_map);
}

void check_source(const std::string& path, const MapFile::Source& source, std::int64_t id,
                  double lat, double lon) {
  if (std::islessequal(chord_between(lat, lon, source.lat, source.lon), source.tolerance)) return;
  fail(ErrorKind::config,
       "hist_map: {} is for another grid: it has cell {} (counting from 0) at lat {:g}, lon {:g}, "
       "and not at lat {:g}, lon {:g}; {}",
       path, id, source.lat, source.lon, lat, lon, remake_map);
}

}  // namespace landio
