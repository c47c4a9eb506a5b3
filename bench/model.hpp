#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "bench/report.hpp"
#include "bench/subgrid.hpp"
#include "bench/workload.hpp"

namespace landio::bench {

/// A host's memory on one rank.
struct Model {
  /// With Depth::cells_only, all fields move to the gridcell level.
  Model(const Bench& bench, Land all_land, Depth subgrid_depth, Fields all_fields);

  [[nodiscard]] const Points& points_of(const Field& field) const { return levels[field.level]; }
  /// Of all fields as doubles, over all ranks.
  [[nodiscard]] std::int64_t array_bytes() const;
  /// Of one gridded record of floats.
  [[nodiscard]] std::int64_t record_bytes() const;
  void describe(Report& workload) const;

  /// Throws unless the arrays hold the values that they began with.
  void check_values() const;

  Land land;
  Depth depth;
  Hierarchy levels;
  Fields fields;
  /// Each field's own array, as `[layer][point]`.
  std::vector<std::vector<double>> values;
  std::vector<double> area;                       ///< Of each cell, in km^2. Only totals need it.
  std::optional<std::vector<double>> landfrac{};  ///< Per cell, if files are to hold it.
};

/// The history fields where ELM has them, or on the gridcell level if the grid is large.
Model subgrid_model(const Bench& bench);
/// The history fields on the gridcell level, which gives the same files with less sampling.
Model gridcell_model(const Bench& bench);

}  // namespace landio::bench
