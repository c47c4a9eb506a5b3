#include "pio_bridge/serial/grid_values.hpp"

#include <cmath>
#include <limits>
#include <numbers>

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
