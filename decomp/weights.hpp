#pragma once

#include <cstdint>
#include <vector>

#include "decomp/hierarchy.hpp"

namespace landio {

/// The host's weights, active flags and types at one step. Inactive points have weight 0, whatever
/// garbage the host keeps there, unless `keeps_inactive`.
struct Weights {
  PerLevel<std::vector<std::uint8_t>> active;
  PerLevel<std::vector<double>> in_parent;
  PerLevel<std::vector<double>> in_cell;
  PerLevel<std::vector<std::int32_t>> changing_type;  ///< Only of levels that are retyped.
  std::int64_t version = 0;                           ///< Rises whenever a value changes.
  bool keeps_inactive;

  /// The vectors are sized once, so views of them stay valid.
  explicit Weights(const Hierarchy& hierarchy, bool keep_inactive = false);

  /// Reads the host's arrays again.
  void refresh(const Hierarchy& hierarchy);
  /// Throws a usage error if a weight is negative or NaN, or a cell's sum exceeds 1.
  void check(const Hierarchy& hierarchy) const;
  /// The level must have types.
  [[nodiscard]] const std::vector<std::int32_t>& types(const Hierarchy& hierarchy,
                                                       Level level) const {
    const LevelMap& map = *hierarchy.levels[level];
    return map.changing_type ? changing_type[level] : *map.type;
  }
  /// The share that `point` has of its ancestor on level `upper`.
  [[nodiscard]] double share(const Hierarchy& hierarchy, Level level, LocalIndex point,
                             Level upper) const;
};

}  // namespace landio
