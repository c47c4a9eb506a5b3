#include "pio_bridge/serial/map_file.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numbers>
#include <span>

#include "core/errors.hpp"
#include "core/hash.hpp"
#include "core/sphere.hpp"
#include "core/text.hpp"

namespace landio {
namespace {

constexpr double rounding_degrees = 1e-4;  // Floats hold longitudes to about a third of this.
constexpr double km2_per_steradian = earth_radius_km * earth_radius_km;
constexpr const char* remake_map = "make the map from this run's grid, with its ocean points";

bool is_pole(double lat) {
  return std::abs(lat) > 90 - rounding_degrees;
}

double turned_towards(double wanted, double lon) {
  return lon + 360 * std::nearbyint((wanted - lon) / 360);
}

bool is_angle(double degrees) {
  return std::isless(std::abs(degrees), 1000);
}

// One cell's, without the fill values that pad them.
LatLons corners_at(const LatLons& all, std::int64_t cell, std::int64_t corners) {
  LatLons own;
  for (std::int64_t c = cell * corners; c < (cell + 1) * corners; ++c) {
    if (!is_angle(all.lat[c]) || !is_angle(all.lon[c])) continue;
    own.lat.push_back(all.lat[c]);
    own.lon.push_back(all.lon[c]);
  }
  return own;
}

// Tools disagree on where a cell's centre is, and most of all at a pole. Even so, a grid that is
// shifted by half a cell must not pass.
MapFile::Source source_at(double lat, double lon, const LatLons& corners) {
  double reach = 0;
  for (std::size_t c = 0; c < corners.lat.size(); ++c) {
    reach = std::max(reach, chord_between(lat, lon, corners.lat[c], corners.lon[c]));
  }
  const bool is_polar = std::ranges::any_of(corners.lat, is_pole);
  const double tolerance =
      (is_polar ? reach : reach / 3) + 10 * rounding_degrees * radians_per_degree;
  return {lat, lon, tolerance, reach, 0, false};
}

template <class T>
void add_to_checksum(std::uint64_t& checksum, const std::vector<T>& values) {
  checksum = hash_of(bytes_of(checksum) + bytes_of(values.data(), values.size()));
}

}  // namespace

MapFile::MapFile(std::string path) : file_(std::move(path)) {
  shape_ = {.sources = points_of("a"), .links = length_of("S"), .targets = points_of("b")};
  shape_.corners = corners_of("yv_b", "xv_b", shape_.targets);
  if (file_.schema().find_variable("dst_grid_dims") != nullptr && length_of("dst_grid_dims") == 2) {
    const auto dims = read("dst_grid_dims", 2, 0);
    if (dims[0] >= 1 && dims[1] >= 1 && dims[0] * dims[1] == static_cast<double>(shape_.targets))
      shape_.row_length = std::llround(dims[0]);
  }
  for (std::int64_t first = 0; first < shape_.links; first += block)
    add_to_checksum(shape_.checksum, links(first));
  survey_sources(survey_targets());
}

std::vector<float> MapFile::survey_targets() {
  const double to_km2 = km2_per_unit_of("area_b") / km2_per_steradian;
  std::vector<float> areas;
  double all_areas = 0;
  bool is_rectangular = shape_.row_length > 0;
  for (std::int64_t first = 0; first < shape_.targets; first += block) {
    // Restarts hold the checksum, which takes every area for steradians.
    const std::vector<double> all = read_targets(first, km2_per_steradian);
    add_to_checksum(shape_.checksum, all);
    for (std::int64_t t = 0; t * shape_.columns() < std::ssize(all); ++t) {
      const double* values = &all[t * shape_.columns()];
      shape_.has_area = shape_.has_area || values[area] > 0;
      all_areas += values[area] * to_km2;
      areas.push_back(static_cast<float>(values[area] * to_km2 * values[scale]));
      is_rectangular = is_rectangular && extend_axes(first + t, values);
    }
  }
  shape_.is_global = std::abs(all_areas / (4 * std::numbers::pi * km2_per_steradian) - 1) < 1e-6;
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
  return areas;
}

// Not all tools name their method. A conservative map hands on all of some source, and no more.
void MapFile::survey_sources(const std::vector<float>& target_areas) {
  mapped_.assign(shape_.sources, 0);
  std::vector<bool> is_linked(shape_.sources);
  for (std::int64_t first = 0; first < shape_.links; first += block) {
    for (const auto& [source, target, weight] : links(first)) {
      mapped_[source] += static_cast<float>(weight * target_areas[target]);
      if (weight != 0) is_linked[source] = true;
    }
  }
  const double unit = km2_per_unit_of("area_a");
  float most = 0;
  for (std::int64_t first = 0, s = 0; first < shape_.sources; first += block) {
    for (const double own : read("area_a", shape_.sources, first, 1, 0)) {
      const bool is_known = std::isgreater(own, 0) && std::isless(own, least_fill);
      if (is_known) most = std::max(most, mapped_[s] /= static_cast<float>(own * unit));
      if (!is_known) mapped_[s] = is_linked[s] ? 1 : 0;
      ++s;
    }
  }
  const bool keeps_areas = std::abs(most - 1) < 1e-3;
  const std::string method = to_lower(file_.schema().attributes().text("map_method"));
  shape_.is_conservative = keeps_areas || method.starts_with("conserv");
  if (!keeps_areas) mapped_.assign(is_linked.begin(), is_linked.end());
}

std::int64_t MapFile::points_of(const std::string& side) const {
  const Schema& schema = file_.schema();
  const Variable* corners = schema.find_variable("xv_" + side);
  const bool has_only_corners =
      corners != nullptr && corners->dimensions.size() == 2 && schema.values(*corners) > 0 &&
      !schema.find_variable("xc_" + side) && !schema.find_variable("yc_" + side);
  return has_only_corners ? schema.shape(*corners).front() : length_of(("xc_" + side).c_str());
}

// For a mesh without centres, tools leave them out, or leave fill values or zeros.
LatLons MapFile::centres_of(const std::string& side, std::int64_t first,
                            const LatLons& corners) const {
  const std::int64_t points = side == "a" ? shape_.sources : shape_.targets;
  const auto otherwise = corners.lat.empty() ? std::nullopt : std::optional(least_fill);
  LatLons centres{read(("yc_" + side).c_str(), points, first, 1, otherwise),
                  read(("xc_" + side).c_str(), points, first, 1, otherwise)};
  const auto are_blank = [](const std::vector<double>& values) {
    return std::ranges::all_of(values, [](double value) { return value == 0 || !is_angle(value); });
  };
  if (corners.lat.empty() || !are_blank(centres.lat) || !are_blank(centres.lon)) return centres;
  if (points == 1 && centres.lat[0] == 0) return centres;
  LatLons means;
  for (std::int64_t cell = 0; cell < std::ssize(centres.lat); ++cell) {
    const LatLons own =
        corners_at(corners, cell, std::ssize(corners.lat) / std::ssize(centres.lat));
    if (own.lat.empty()) return centres;
    add_mean(own.lat, own.lon, means);
  }
  return means;
}

double MapFile::km2_per_unit_of(const char* name) const {
  const Variable* variable = file_.schema().find_variable(name);
  return variable != nullptr ? km2_per_unit(file_, *variable, true) : km2_per_steradian;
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
  constexpr std::int64_t corner_limit = 256;
  const Variable* variable = file_.schema().find_variable(lat_name);
  const std::int64_t corners = variable == nullptr ? 0 : file_.schema().values(*variable) / points;
  if (corners < 3 || corners > corner_limit || !file_.schema().find_variable(lon_name)) return 0;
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
  const bool is_coordinate = name[0] == 'x' || name[0] == 'y';
  if (is_coordinate && to_lower(variable->attributes.text("units")).starts_with("rad")) {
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
  const LatLons all_corners{read("yv_a", shape_.sources, first, corners),
                            read("xv_a", shape_.sources, first, corners)};
  const auto [lats, lons] = centres_of("a", first, all_corners);
  const auto mask = read("mask_a", shape_.sources, first, 1, 1);
  std::vector<Source> all;
  all.reserve(lats.size());
  for (std::int64_t s = 0; s < std::ssize(lats); ++s) {
    Source& source =
        all.emplace_back(source_at(lats[s], lons[s], corners_at(all_corners, s, corners)));
    source.is_masked = mask[s] == 0;
    source.mapped = source.is_masked ? 0 : mapped_[first + s];
  }
  return all;
}

std::vector<double> MapFile::targets(std::int64_t first) const {
  return read_targets(first, km2_per_unit_of("area_b"));
}

std::vector<double> MapFile::read_targets(std::int64_t first, double area_unit) const {
  const std::int64_t corners = shape_.corners;
  const LatLons all_corners{read("yv_b", shape_.targets, first, corners),
                            read("xv_b", shape_.targets, first, corners)};
  const auto [lats, lons] = centres_of("b", first, all_corners);
  const auto areas = read("area_b", shape_.targets, first, 1, 0);
  const auto scales = file_.schema().attributes().text("normalization").starts_with("fracarea")
                          ? read("frac_b", shape_.targets, first)
                          : std::vector<double>(lats.size(), 1);
  std::vector<double> all;
  for (std::int64_t t = 0; t < std::ssize(lats); ++t) {
    if (!std::isless(std::abs(lats[t]), 90.01) || !std::isless(std::abs(lons[t]), 1000) ||
        !std::isfinite(areas[t]) || !std::isfinite(scales[t])) {
      fail(ErrorKind::bad_file,
           "target {} of {} has yc_b {}, xc_b {}, area_b {} and frac_b {}; make the map again",
           first + t + 1, file_.path(), lats[t], lons[t], areas[t], scales[t]);
    }
    all.insert(all.end(), {lats[t], lons[t], areas[t] * area_unit, scales[t]});
    for (const auto* values : {&all_corners.lat, &all_corners.lon}) {
      all.insert(all.end(), values->begin() + t * corners, values->begin() + (t + 1) * corners);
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
