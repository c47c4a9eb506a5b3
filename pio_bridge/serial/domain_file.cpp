#include "pio_bridge/serial/domain_file.hpp"

#include <algorithm>
#include <cmath>

#include "core/errors.hpp"
#include "core/sphere.hpp"
#include "core/text.hpp"

namespace landio {
namespace {

// Grid generators leave rounding noise along rows and columns. This is about 10 cm.
constexpr double same_degrees = 1e-6;

using Spellings = std::vector<std::string>;

Spellings mask_names() {
  return {"mask", "landmask", "frac", "landfrac", "LANDFRAC_PFT"};
}

Spellings lon_names() {
  return {"xc", "LONGXY", "lon", "longitude"};
}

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
    fail(ErrorKind::bad_file,
         "{} has no {}; a domain file needs a variable named one of {}, unless it is a SCRIP grid "
         "or an ESMF mesh",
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

bool same_angle(double a, double b) {
  return std::islessequal(std::abs(a == b ? 0 : std::remainder(a - b, 360)), same_degrees);
}

}  // namespace

DomainFile::DomainFile(std::string path) : file_(std::move(path)) {
  const Schema& schema = file_.schema();
  const bool is_list = find_spelt(schema, {"grid_center_lat", "nodeCoords"}) != nullptr;
  if (is_list &&
      (find_spelt(schema, mask_names()) == nullptr || find_spelt(schema, lon_names()) == nullptr)) {
    describe_list();
  } else {
    describe_map();
  }
  for (std::int64_t block = 0; block < blocks(); ++block) land_cells_ += std::ssize(land_in(block));
  if (land_cells_ == 0) {
    fail(ErrorKind::bad_file, "{} has no land; variable '{}' must be above 0 on land cells",
         file_.path(), (mask_ ? mask_->variable : grid_)->name);
  }
}

void DomainFile::describe_map() {
  const Schema& schema = file_.schema();
  const Variable& lon = require_spelt(file_, "longitudes", lon_names());
  const Variable& lat = require_spelt(file_, "latitudes", {"yc", "LATIXY", "lat", "latitude"});
  grid_ = &require_spelt(file_, "land mask", mask_names());

  const auto shape = schema.shape(*grid_);
  if (!shape.empty()) columns_ = shape.back();
  if (shape.size() > 1) rows_ = shape[shape.size() - 2];
  if (points() == 0 || points() != schema.values(*grid_)) {
    fail(ErrorKind::bad_file, "variable '{}' of {} is on ({}); it must hold exactly one map",
         grid_->name, file_.path(), joined(grid_->dimensions, ", "));
  }
  mask_ = {grid_};
  lat_ = source(lat, degrees_per_unit(lat), Varies::by_row);
  lon_ = source(lon, degrees_per_unit(lon), Varies::by_column);
  corner_lat_ = schema.find_variable("yv");
  corner_lon_ = schema.find_variable("xv");
  if (const Variable* area = find_spelt(schema, {"area"})) {
    area_ = source(*area, km2_per_unit(file_, *area, schema.find_variable("xc") != nullptr));
  }
  if (const Variable* frac = find_spelt(schema, {"frac", "landfrac", "LANDFRAC_PFT"})) {
    const std::string units = plain_units(*frac);
    frac_ = source(*frac, units == "%" || units == "percent" ? 0.01 : 1);
  }
  if (rows_ > 1) find_axes();
}

// SCRIP and ESMF list their points, whatever the grid.
void DomainFile::describe_list() {
  const Schema& schema = file_.schema();
  grid_ = schema.find_variable("grid_center_lat");
  if (grid_ != nullptr) {
    const Variable& lon = require_spelt(file_, "longitudes", {"grid_center_lon"});
    lat_ = source(*grid_, degrees_per_unit(*grid_));
    lon_ = source(lon, degrees_per_unit(lon));
    corner_lat_ = schema.find_variable("grid_corner_lat");
    corner_lon_ = schema.find_variable("grid_corner_lon");
  } else {
    grid_ = &mesh_.emplace(file_).counts();
    lat_ = lon_ = {&mesh_->coordinates()};
  }
  columns_ = schema.values(*grid_);
  if (const Variable* mask = find_spelt(schema, {"grid_imask", "elementMask"}))
    mask_ = source(*mask, 1);
  if (const Variable* area = find_spelt(schema, {"grid_area", "elementArea"})) {
    area_ = source(*area, km2_per_unit(file_, *area, true));
  }

  // Many meshes do not record their grid's shape, and tools disagree on its order. So the centres
  // decide, unless the file says that it is one row.
  const std::int64_t size = columns_;
  const Variable* shape = find_spelt(schema, {"grid_dims", "origGridDims"});
  if (shape != nullptr && schema.values(*shape) > 0 &&
      read_known(file_, *shape, 0, 1)[0] == static_cast<double>(size))
    return;
  const std::int64_t row = first_row_length();
  if (row < 2 || row == size || size % row != 0) return;
  columns_ = row;
  rows_ = size / row;
  find_axes();
  if (structured()) return;
  columns_ = size;
  rows_ = 1;
}

DomainFile::Source DomainFile::source(const Variable& variable, double unit, Varies if_axis) const {
  const auto own = long_dimensions(file_.schema(), variable);
  const auto grid = long_dimensions(file_.schema(), *grid_);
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
       file_.path(), variable.name, joined(variable.dimensions, ", "), grid_->name,
       joined(grid_->dimensions, ", "));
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

LatLons DomainFile::centres_in(std::int64_t block) const {
  return mesh_ ? mesh_->centres_in(block) : LatLons{values(lat_, block), values(lon_, block)};
}

std::int64_t DomainFile::first_row_length() const {
  double first = 0;
  for (std::int64_t block = 0; block < blocks(); ++block) {
    const auto lat = centres_in(block).lat;
    if (block == 0) first = lat.front();
    const auto other = std::ranges::find_if(lat, [&](double x) { return !same_angle(x, first); });
    if (other != lat.end()) return block * points_per_block + (other - lat.begin());
  }
  return points();
}

void DomainFile::find_axes() {
  std::vector<double> lat_axis;
  std::vector<double> lon_axis;
  std::int64_t id = 0;
  for (std::int64_t block = 0; block < blocks(); ++block) {
    const auto [lat, lon] = centres_in(block);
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
  const auto mask = mask_ ? values(*mask_, block)
                          : std::vector<double>(
                                std::min(points_per_block, points() - block * points_per_block), 1);
  const auto [lat, lon] = structured() ? LatLons() : centres_in(block);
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
  if (mesh_) return mesh_->corners() >= 3 ? mesh_->corners() : 0;
  if (corner_lat_ == nullptr || corner_lon_ == nullptr) return 0;
  const Schema& schema = file_.schema();
  const auto& dimensions = corner_lat_->dimensions;
  if (dimensions != corner_lon_->dimensions) return 0;
  auto expected = long_dimensions(schema, *grid_);
  if (!dimensions.empty()) expected.push_back(dimensions.back());
  const std::int64_t count = schema.values(*corner_lat_) / points();
  return long_dimensions(schema, *corner_lat_) == expected && count >= 3 ? count : 0;
}

LatLons DomainFile::corners_in(std::int64_t block) const {
  if (mesh_) return mesh_->corners_in(block);
  const std::int64_t first = block * points_per_block;
  const std::int64_t count = std::min(points_per_block, points() - first);
  const std::int64_t n = corners();
  const auto read = [&](const Variable& variable) {
    auto angles = read_known(file_, variable, first * n, count * n);
    const double unit = degrees_per_unit(variable);
    for (double& angle : angles) angle *= unit;
    return angles;
  };
  return {read(*corner_lat_), read(*corner_lon_)};
}

std::vector<double> DomainFile::mesh_in(std::int64_t block) const {
  const auto [lat, lon] = centres_in(block);
  const LatLons of_corners = corners_in(block);
  const std::int64_t n = corners();
  std::vector<double> rows;
  for (std::int64_t p = 0; p < std::ssize(lat); ++p) {
    rows.insert(rows.end(), {lat[p], lon[p]});
    for (const auto* angles : {&of_corners.lat, &of_corners.lon}) {
      rows.insert(rows.end(), angles->begin() + p * n, angles->begin() + (p + 1) * n);
    }
  }
  if (std::ranges::any_of(rows, [](double angle) { return std::isnan(angle); })) rows.clear();
  return rows;
}

}  // namespace landio
