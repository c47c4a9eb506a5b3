#include "pio_bridge/serial/grid_values.hpp"

#include <cmath>
#include <limits>
#include <numbers>

#include "core/errors.hpp"
#include "core/maths.hpp"
#include "core/sphere.hpp"
#include "core/text.hpp"

namespace landio {

std::string plain_units(const Variable& variable) {
  std::string units = to_lower(variable.attributes.text("units"));
  std::erase_if(units, [](char c) { return c == '^' || c == '*' || c == ' ' || c == '\0'; });
  return units;
}

double degrees_per_unit(const Variable& coordinate) {
  return plain_units(coordinate).starts_with("rad") ? 180 / std::numbers::pi : 1;
}

double km2_per_unit(const SerialFile& file, const Variable& area, bool radians_by_default) {
  const std::string units = plain_units(area);
  const auto has = [&](std::string_view word) { return units.find(word) != std::string::npos; };
  constexpr double steradian = earth_radius_km * earth_radius_km;
  if ((units.empty() && radians_by_default) || has("rad") || units == "sr") return steradian;
  if (has("deg")) return steradian * radians_per_degree * radians_per_degree;
  if (has("km") || has("kilomet")) return 1;
  if (units == "m2" || units.starts_with("met") || units.starts_with("squaremet")) return 1e-6;
  fail(ErrorKind::bad_file,
       "variable '{}' of {} has units '{}'; set its units attribute to radian2, km2 or m2",
       area.name, file.path(), area.attributes.text("units"));
}

void add_mean(std::span<const double> lat, std::span<const double> lon, LatLons& means) {
  double x = 0;
  double y = 0;
  double z = 0;
  for (std::size_t c = 0; c < lat.size(); ++c) {
    const std::size_t before = (c + lat.size() - 1) % lat.size();
    if (lat[c] == lat[before] && lon[c] == lon[before]) continue;
    const UnitVector corner = place_at(lat[c], lon[c] - lon[0]);
    x += corner[0];
    y += corner[1];
    z += corner[2];
  }
  const bool is_point = x == 0 && y == 0 && z == 0;
  means.lat.push_back(is_point ? lat[0] : maths::atan2(z, maths::hypot(x, y)) / radians_per_degree);
  means.lon.push_back(lon[0] + maths::atan2(y, x) / radians_per_degree);
}

std::vector<double> read_known(const SerialFile& file, const Variable& variable, std::int64_t first,
                               std::int64_t count) {
  std::vector<double> values = file.read_doubles(variable, first, count);
  for (double& value : values) {
    // Only quiet comparisons here and in the readers: hosts may trap invalid operations.
    if (!std::isless(std::abs(value), least_fill)) value = std::numeric_limits<double>::quiet_NaN();
  }
  return values;
}

}  // namespace landio
