#include "pio_bridge/serial/domain_file.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <numbers>

#include "core/errors.hpp"
#include "core/sphere.hpp"
#include "core/text.hpp"

namespace landio {
namespace {

constexpr std::int64_t points_per_block = 1 << 16;
// Grid generators leave rounding noise along rows and columns. This is about 10 cm.
constexpr double same_degrees = 1e-6;
// NetCDF's default fill value and ELM's are both above this, declared or not.
constexpr double least_fill = 1e30;

using Spellings = std::vector<std::string>;

// The first of `names` that the file has, in any case.
const Variable* find_spelt(const Schema& schema, const Spellings& names) {
  for (const auto& name : names) {
    if (const Variable* exact = schema.find_variable(name)) return exact;
    for (const auto& variable : schema.variables()) {
      if (to_lower(variable.name) == to_lower(name)) return &variable;
    }
  }
  return nullptr;
}

const Variable& require_spelt(const SerialFile& file, std::string_view what,
                              const Spellings& names) {
  const Variable* variable = find_spelt(file.schema(), names);
  if (variable == nullptr) {
    fail(ErrorKind::bad_file, "{} has no {}; a domain file needs a variable named one of {}",
         file.path(), what, joined(names, ", "));
  }
  return *variable;
}

// Dimensions of length 1, such as a lone time, do not change where a value lies.
std::vector<std::string> long_dimensions(const Schema& schema, const Variable& variable) {
  std::vector<std::string> names = variable.dimensions;
  std::erase_if(names, [&](const auto& name) { return schema.find_dimension(name)->length == 1; });
  return names;
}

// In lower case, and without the signs that "km^2", "km**2" and "km 2" differ in.
std::string plain_units(const Variable& variable) {
  std::string units = to_lower(variable.attributes.text("units"));
  std::erase_if(units, [](char c) { return c == '^' || c == '*' || c == ' ' || c == '\0'; });
  return units;
}

double degrees_per_unit(const Variable& coordinate) {
  return plain_units(coordinate).starts_with("rad") ? 180 / std::numbers::pi : 1;
}

double km2_per_unit(const SerialFile& file, const Variable& area) {
  const std::string units = plain_units(area);
  const auto has = [&](std::string_view word) { return units.find(word) != std::string::npos; };
  const bool cime_default = units.empty() && file.schema().find_variable("xc") != nullptr;
  if (cime_default || has("rad") || units == "sr") return earth_radius_km * earth_radius_km;
  if (has("km") || has("kilomet")) return 1;
  if (units == "m2" || units.starts_with("met") || units.starts_with("squaremet")) return 1e-6;
  fail(ErrorKind::bad_file,
       "variable '{}' of {} has units '{}'; set its units attribute to radian2, km2 or m2",
       area.name, file.path(), area.attributes.text("units"));
}

std::vector<double> read_known(const SerialFile& file, const Variable& variable, std::int64_t first,
                               std::int64_t count) {
  std::vector<double> values = file.read_doubles(variable, first, count);
  for (double& value : values) {
    // Only quiet comparisons here and below: hosts may trap invalid operations.
    if (!std::isless(std::abs(value), least_fill)) value = std::numeric_limits<double>::quiet_NaN();
  }
  return values;
}

bool same_angle(double a, double b) {
  return std::islessequal(std::abs(a == b ? 0 : std::remainder(a - b, 360)), same_degrees);
}

}  // namespace

DomainFile::DomainFile(std::string path) : file_(std::move(path)) {
  const Schema& schema = file_.schema();
  const Variable& lon = require_spelt(file_, "longitudes", {"xc", "LONGXY", "lon", "longitude"});
  const Variable& lat = require_spelt(file_, "latitudes", {"yc", "LATIXY", "lat", "latitude"});
  const Variable& mask =
      require_spelt(file_, "land mask", {"mask", "landmask", "frac", "landfrac", "LANDFRAC_PFT"});

  const auto shape = schema.shape(mask);
  if (!shape.empty()) columns_ = shape.back();
  if (shape.size() > 1) rows_ = shape[shape.size() - 2];
  if (points() == 0 || points() != schema.values(mask)) {
    fail(ErrorKind::bad_file, "variable '{}' of {} is on ({}); it must hold exactly one map",
         mask.name, file_.path(), joined(mask.dimensions, ", "));
  }
  mask_ = {&mask};
  lat_ = source(lat, mask, degrees_per_unit(lat), Varies::by_row);
  lon_ = source(lon, mask, degrees_per_unit(lon), Varies::by_column);
  if (const Variable* area = find_spelt(schema, {"area"})) {
    area_ = source(*area, mask, km2_per_unit(file_, *area));
  }
  if (const Variable* frac = find_spelt(schema, {"frac", "landfrac", "LANDFRAC_PFT"})) {
    const std::string units = plain_units(*frac);
    frac_ = source(*frac, mask, units == "%" || units == "percent" ? 0.01 : 1);
  }

  if (rows_ > 1) find_axes();
  for (std::int64_t block = 0; block < blocks(); ++block) land_cells_ += std::ssize(land_in(block));
  if (land_cells_ == 0) {
    fail(ErrorKind::bad_file, "{} has no land; variable '{}' must be above 0 on land cells",
         file_.path(), mask.name);
  }
}

DomainFile::Source DomainFile::source(const Variable& variable, const Variable& mask, double unit,
                                      Varies if_axis) const {
  const auto own = long_dimensions(file_.schema(), variable);
  const auto grid = long_dimensions(file_.schema(), mask);
  if (own == grid) return {&variable, Varies::by_point, unit};
  if (if_axis != Varies::by_point) {
    const bool by_row = if_axis == Varies::by_row;
    std::vector<std::string> axis;
    if ((by_row ? rows_ : columns_) > 1) axis.push_back(by_row ? grid.front() : grid.back());
    if (own == axis) return {&variable, if_axis, unit};
  }
  fail(ErrorKind::bad_file,
       "in {}, '{}' is on ({}) but '{}' is on ({}); put them on one grid with latitude before "
       "longitude, for example with ncpdq -a",
       file_.path(), variable.name, joined(variable.dimensions, ", "), mask.name,
       joined(mask.dimensions, ", "));
}

std::int64_t DomainFile::blocks() const {
  return (points() + points_per_block - 1) / points_per_block;
}

std::vector<double> DomainFile::values(const Source& source, std::int64_t block) const {
  const std::int64_t first = block * points_per_block;
  const std::int64_t count = std::min(points_per_block, points() - first);
  std::vector<double> result;
  if (source.varies == Varies::by_point) {
    result = read_known(file_, *source.variable, first, count);
  } else {
    const bool by_row = source.varies == Varies::by_row;
    const auto axis = read_known(file_, *source.variable, 0, by_row ? rows_ : columns_);
    for (std::int64_t id = first; id < first + count; ++id) {
      result.push_back(axis[by_row ? id / columns_ : id % columns_]);
    }
  }
  for (double& value : result) value *= source.unit;
  return result;
}

void DomainFile::find_axes() {
  std::vector<double> lat_axis;
  std::vector<double> lon_axis;
  std::int64_t id = 0;
  for (std::int64_t block = 0; block < blocks(); ++block) {
    const auto lat = values(lat_, block);
    const auto lon = values(lon_, block);
    for (std::size_t p = 0; p < lat.size(); ++p, ++id) {
      const std::int64_t column = id % columns_;
      if (column == 0) lat_axis.push_back(lat[p]);
      if (id < columns_) lon_axis.push_back(lon[p]);
      if (!same_angle(lat[p], lat_axis.back()) || !same_angle(lon[p], lon_axis[column])) return;
    }
  }
  lat_axis_ = std::move(lat_axis);
  lon_axis_ = std::move(lon_axis);
}

double DomainFile::required(const Source& source, double value, std::int64_t id, double least,
                            double most) const {
  if (std::isgreaterequal(value, least) && std::islessequal(value, most)) return value;
  fail(ErrorKind::bad_file,
       "variable '{}' of {} is {} at the land cell in row {}, column {} (from 1); give it a "
       "valid value or mask the cell",
       source.variable->name, file_.path(),
       std::isnan(value) ? "missing" : fmt::format("out of range ({})", value), id / columns_ + 1,
       id % columns_ + 1);
}

std::vector<LandCell> DomainFile::land_in(std::int64_t block) const {
  const auto mask = values(mask_, block);
  const auto lat = structured() ? std::vector<double>() : values(lat_, block);
  const auto lon = structured() ? std::vector<double>() : values(lon_, block);
  const auto area = area_ ? values(*area_, block) : std::vector<double>();
  const auto frac = frac_ ? values(*frac_, block) : std::vector<double>();
  std::vector<LandCell> cells;
  for (std::int64_t p = 0; p < std::ssize(mask); ++p) {
    if (!std::isgreater(mask[p], 0.0)) continue;
    const std::int64_t id = block * points_per_block + p;
    // The ranges leave room for the rounding of whatever made the file.
    LandCell cell{
        id, required(lat_, structured() ? lat_axis_[id / columns_] : lat[p], id, -90.001, 90.001),
        required(lon_, structured() ? lon_axis_[id % columns_] : lon[p], id, -720, 720)};
    if (area_) cell.area = required(*area_, area[p], id, 0, least_fill);
    if (frac_) cell.frac = required(*frac_, frac[p], id, -0.01, 1.01);
    cells.push_back(cell);
  }
  return cells;
}

std::int64_t DomainFile::corners() const {
  const Schema& schema = file_.schema();
  const Variable* lat = schema.find_variable("yv");
  const Variable* lon = schema.find_variable("xv");
  if (lat == nullptr || lon == nullptr || lat->dimensions != lon->dimensions) return 0;
  auto expected = long_dimensions(schema, *mask_.variable);
  if (!lat->dimensions.empty()) expected.push_back(lat->dimensions.back());
  const std::int64_t count = schema.values(*lat) / points();
  return long_dimensions(schema, *lat) == expected && count >= 3 ? count : 0;
}

std::vector<double> DomainFile::mesh_in(std::int64_t block) const {
  const auto lat = values(lat_, block);
  const auto lon = values(lon_, block);
  const std::int64_t n = corners();
  const auto read = [&](const char* name) {
    const Variable& variable = *file_.schema().find_variable(name);
    auto angles = read_known(file_, variable, block * points_per_block * n, std::ssize(lat) * n);
    const double unit = degrees_per_unit(variable);
    for (double& angle : angles) angle *= unit;
    return angles;
  };
  const std::array of_corners{read("yv"), read("xv")};
  std::vector<double> rows;
  for (std::int64_t p = 0; p < std::ssize(lat); ++p) {
    rows.insert(rows.end(), {lat[p], lon[p]});
    for (const auto& angles : of_corners) {
      rows.insert(rows.end(), angles.begin() + p * n, angles.begin() + (p + 1) * n);
    }
  }
  if (std::ranges::any_of(rows, [](double angle) { return std::isnan(angle); })) rows.clear();
  return rows;
}

}  // namespace landio
