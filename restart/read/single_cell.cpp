#include "restart/read/single_cell.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <limits>

#include "core/errors.hpp"
#include "core/sphere.hpp"
#include "model/subgrid_variables.hpp"

namespace landio {
namespace {

constexpr double same_degrees = 1e-4;  // Coordinates may have passed through floats.
constexpr double same_km = 0.02;
constexpr double far = std::numeric_limits<double>::infinity();

// Null unless the file has it.
const Variable* coordinate(const Schema& schema, Level level, const char* name) {
  const Variable* variable = schema.find_variable(subgrid_name(level, name));
  const std::vector dimensions{std::string(format_word(level))};
  return variable != nullptr && variable->dimensions == dimensions ? variable : nullptr;
}

// Calls visit(position, lat, lon) for each point of a level. A hole is at NaN.
void for_each_place(const SerialFile& file, Level level,
                    const std::function<void(std::int64_t, double, double)>& visit) {
  const Variable* lats = coordinate(file.schema(), level, "lat");
  const Variable* lons = coordinate(file.schema(), level, "lon");
  if (lats == nullptr || lons == nullptr) {
    fail(ErrorKind::bad_file,
         "one cell cannot be taken from {}, since it lacks {} or {}; use a restart that says where "
         "its points are",
         file.path(), subgrid_name(level, "lat"), subgrid_name(level, "lon"));
  }
  constexpr std::int64_t block = 1 << 17;
  const std::int64_t size = file.schema().values(*lats);
  for (std::int64_t first = 0; first < size; first += block) {
    const std::int64_t count = std::min(block, size - first);
    const auto lat = file.read_doubles(*lats, first, count);
    const auto lon = file.read_doubles(*lons, first, count);
    for (std::int64_t p = 0; p < count; ++p) visit(first + p, lat[p], lon[p]);
  }
}

double km_between(double lat, double lon, double other_lat, double other_lon) {
  const double chord = chord_between(lat, lon, other_lat, other_lon);
  return 2 * earth_radius_km * maths::asin(std::min(chord / 2, 1.0));
}

// The distance to the next cell. One of another row counts first, since rows crowd at the poles.
double spacing_at(const SerialFile& file, const CellInFile& cell) {
  double to_any = far;
  double to_other_row = far;
  for_each_place(file, Level::gridcell, [&](std::int64_t, double lat, double lon) {
    const double km = km_between(cell.lat, cell.lon, lat, lon);
    if (!(km > same_km)) return;
    to_any = std::min(to_any, km);
    if (std::abs(lat - cell.lat) > same_degrees) to_other_row = std::min(to_other_row, km);
  });
  return to_other_row < far ? to_other_row : to_any < far ? to_any : 0;
}

}  // namespace

DistributionPtr CellInFile::places(const Hierarchy& hierarchy, Level level,
                                   std::int64_t size) const {
  std::vector<std::int64_t> positions = hierarchy.all[level]->where->positions;
  for (std::int64_t& position : positions) position += first[level];
  return make_distribution(size, std::move(positions));
}

std::string CellInFile::text() const {
  return fmt::format("the cell at lat {:g}, lon {:g}{}", lat, lon,
                     distance_km > same_km ? fmt::format(", {:.1f} km away", distance_km) : "");
}

bool takes_one_cell(const Settings& settings, const Hierarchy& hierarchy, const Schema& finidat) {
  const Variable* lats = coordinate(finidat, Level::gridcell, "lat");
  return settings.start_type == StartType::startup && !settings.use_init_interp &&
         hierarchy.all[Level::gridcell]->where->size == 1 && lats != nullptr &&
         finidat.values(*lats) > 1;
}

CellInFile find_cell(const Settings& settings, const Hierarchy& hierarchy, const SerialFile& file,
                     double lat, double lon) {
  CellInFile cell{.distance_km = far};
  for_each_place(file, Level::gridcell, [&](std::int64_t, double its_lat, double its_lon) {
    const double km = km_between(lat, lon, its_lat, its_lon);
    if (km < cell.distance_km) cell = {its_lat, its_lon, km};
  });
  if (cell.distance_km > same_km) {
    constexpr double reach_in_cells = 1.5;  // A tower's own cell may be ocean on that grid.
    const bool is_near = cell.distance_km <= reach_in_cells * spacing_at(file, cell);
    if (!is_near || !settings.single_column) {
      fail(ErrorKind::bad_file,
           "{} is for another grid: it has no cell {} this run's lat {:g}, lon {:g}, and its "
           "nearest is {}; {}, or interpolate it as finidat_interp_source",
           file.path(), is_near ? "at" : "near", lat, lon, cell.text(),
           is_near ? advice(settings, "set single_column: true to take that", "set PTS_MODE")
                   : "use a restart that covers the site");
    }
  }
  for (const Level level : subgrid_levels) {
    if (!hierarchy.has(level)) continue;
    std::int64_t& first = cell.first[level];
    std::int64_t& count = cell.count[level];
    for_each_place(file, level, [&](std::int64_t position, double its_lat, double its_lon) {
      if (!(std::max(std::abs(its_lat - cell.lat), std::abs(its_lon - cell.lon)) < same_degrees))
        return;
      if (count == 0) first = position;
      ++count;
      if (position == first + count - 1 && (level != Level::gridcell || count == 1)) return;
      fail(ErrorKind::bad_file,
           "{} has several cells at lat {:g}, lon {:g}, or their points lie apart; interpolate it "
           "as finidat_interp_source",
           file.path(), cell.lat, cell.lon);
    });
  }
  return cell;
}

}  // namespace landio
