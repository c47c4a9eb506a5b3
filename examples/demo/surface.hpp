#pragma once

#include <cstdint>
#include <landio/landio.hpp>
#include <vector>

#include "noise.hpp"

namespace demo {

// ELM's type codes.
enum LandunitType { soil = 1, land_ice = 3, lake = 5, first_urban = 7, last_urban = 9 };
enum ColumnType { roof = 71, sunlit_wall, shaded_wall, impervious_road, pervious_road };
enum PlantType { bare_ground = 0, last_tree = 8, crop = 15, plant_types = 17 };

/// This rank's points of one level.
struct Points {
  std::vector<std::uint64_t> key;  ///< Follows from the cell's id and the place in the cell.
  std::vector<int> cell;
  std::vector<int> column;  ///< A pft's column; above the columns, the first one below.
  std::vector<int> parent;
  std::vector<int> type;
  std::vector<double> weight;
  std::vector<std::uint8_t> active;

  [[nodiscard]] std::size_t size() const { return key.size(); }

  /// An array of `[layer][point]`, full of garbage.
  template <class Real = double>
  [[nodiscard]] std::vector<Real> allocate(std::size_t layers = 1) const {
    std::vector<Real> values;
    values.reserve(layers * size());
    for (const std::uint64_t point : key) values.push_back(garbage<Real>(point));
    for (std::size_t i = size(); i < layers * size(); ++i) values.push_back(values[i - size()]);
    return values;
  }
};

/// The subgrid, with ELM's 1 topounit, 4.3 landunits, 16.3 columns and 32.3 pfts per cell.
///
/// As in ELM, memory holds all soil landunits, then all of the next type, and so on. So cell c has
/// soil landunit c, soil column c and the 17 pfts from 17c; its other children lie far from these.
struct Surface {
  explicit Surface(const landio::Domain& domain);

  [[nodiscard]] const Points& on(landio::Level level) const;

  Points cells;
  Points topounits;
  Points landunits;
  Points columns;
  Points pfts;
  std::vector<double> flux_scale;   ///< Per column: ELM's `urbanf`.
  std::vector<double> state_scale;  ///< Per column: ELM's `urbans`.
};

}  // namespace demo
