#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "pio_bridge/serial/serial_file.hpp"

// What the readers of all kinds of grid file share.
namespace landio {

/// Grids are read in blocks of this many points.
inline constexpr std::int64_t points_per_block = 1 << 16;
/// NetCDF's default fill value and ELM's are both above this, declared or not.
inline constexpr double least_fill = 1e30;

/// In degrees; NaN where missing.
struct LatLons {
  std::vector<double> lat;
  std::vector<double> lon;
};

/// In lower case, and without the signs that "km^2", "km**2" and "km 2" differ in.
std::string plain_units(const Variable& variable);
double degrees_per_unit(const Variable& coordinate);
/// Throws `bad_file` for unknown units.
double km2_per_unit(const SerialFile& file, const Variable& area, bool radians_by_default);
/// Adds the mean of a cell's corners on the sphere, with longitudes as the first corner has them.
void add_mean(std::span<const double> lat, std::span<const double> lon, LatLons& means);
/// With NaN for any fill value.
std::vector<double> read_known(const SerialFile& file, const Variable& variable, std::int64_t first,
                               std::int64_t count);

}  // namespace landio
