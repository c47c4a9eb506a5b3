#pragma once

#include <vector>

#include "decomp/weights.hpp"

namespace landio {

/// What decides which children count in a spatial mean, and by how much.
struct AveragingRule {
  Level source = Level::gridcell;
  Level target = Level::gridcell;
  std::vector<std::int32_t> landunit_types;  ///< Sorted; empty for all.
  Array column_scale;

  [[nodiscard]] bool same_as(const AveragingRule& other) const;
};

/// The types that a landunit mask admits, sorted; empty for "unity". Throws a usage error.
std::vector<std::int32_t> landunit_types_of(const std::string& mask);

/// For each target point, the children that count, in memory order. Nothing else is ever read.
struct Stencil {
  /// `child` has this many entries beyond its end, so that kernels can look ahead.
  static constexpr int padding = 64;

  std::vector<std::int64_t> first;  ///< Where each target's children begin; then their total.
  std::vector<LocalIndex> child;
  std::vector<double> weight;
  std::vector<double> scaled;  ///< Weight times column scale, if the rule has one.

  /// What each child's value is multiplied by.
  [[nodiscard]] const double* factors() const {
    return scaled.empty() ? weight.data() : scaled.data();
  }

  void rebuild(const AveragingRule& rule, const Hierarchy& hierarchy, const Selection& selection,
               const Weights& weights);
  /// Reads the rule's column scale again.
  void rescale(const AveragingRule& rule, const Hierarchy& hierarchy);
};

}  // namespace landio
