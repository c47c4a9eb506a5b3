#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "bench/bench.hpp"
#include "landio/array.hpp"

// What a job is made of, as small descriptions that are the same on every rank.
namespace landio::bench {

struct Land {
  std::vector<double> lat;
  std::vector<double> lon;
  std::vector<std::int64_t> ids;  ///< Of all land cells, rising.

  [[nodiscard]] std::int64_t grid_points() const { return std::ssize(lat) * std::ssize(lon); }
  /// Whether ELM's fields on ELM's subgrid would take more than a few gigabytes.
  [[nodiscard]] bool is_large() const { return ids.size() > 20'000; }
};

/// The domain file's, or generated continents that cover 41% of the grid.
Land land_of(const Bench& bench);
/// The same for the grid that is interpolated from.
Land source_land_of(const Bench& bench);
/// Each cell cut into `factor` along its row.
Land refined(const Land& land, int factor);

struct Field {
  std::string name;
  Level level = Level::gridcell;
  std::string axis{};  ///< Empty for none.
  std::int64_t layers = 1;
  bool instantaneous = false;
  std::string units{};
  std::string long_name{};
  std::int64_t first_plane = 0;  ///< Numbers the field's layers among those of all fields.
  bool soil_only = false;        ///< Missing on other landunits, as ELM's `set_spec` makes it.
};

using Fields = std::vector<Field>;

/// The catalogue's default fields, or 533 generated ones with the levels and axes of ELM's.
Fields history_fields(const Bench& bench);
/// 500 variables on columns and pfts, of which 70 have `layers` layers.
Fields state_variables(std::int64_t layers);
Fields repeated(const Fields& fields, int times);
/// An even selection from `fields`, which make a job of `bytes`, that is quick to try settings on.
Fields for_trial(const Fields& fields, std::int64_t bytes);
std::int64_t planes_of(const Fields& fields);

/// The value of a plane at the point numbered `key`: a slow wave with noise of 1%, so that all
/// bits matter to checks and to compression.
inline double value_at(std::int64_t plane, std::int64_t key) {
  auto bits = static_cast<std::uint64_t>(key + (plane << 32)) * 0x9E3779B97F4A7C15U;
  bits = (bits ^ (bits >> 29U)) * 0xBF58476D1CE4E5B9U;
  const double noise = static_cast<double>(static_cast<std::int64_t>(bits >> 11U)) * 0x1p-53;
  const std::int64_t phase = (key + 37 * plane) % 512;
  const double wave = static_cast<double>(phase < 256 ? phase : 512 - phase) / 256;
  return static_cast<double>(plane + 1) * (1 + wave + 0.01 * noise);
}

}  // namespace landio::bench
