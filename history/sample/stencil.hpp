#pragma once

#include <span>
#include <vector>

#include "decomp/weights.hpp"
#include "model/model.hpp"

namespace landio {

/// The points that a field is averaged to.
struct Target {
  const Selection* selection = nullptr;
  Level level = Level::gridcell;
  /// Makes each cell one point for each type of that level, as [cell][type].
  std::optional<Level> by_type{};

  friend bool operator==(const Target&, const Target&) = default;
};

/// What decides which children count in a spatial mean, and by how much.
struct AveragingRule {
  Level source = Level::gridcell;
  Target target;
  std::vector<std::int32_t> landunit_types;  ///< Sorted; empty for all.
  Array column_scale;

  [[nodiscard]] bool averages() const { return source != target.level; }
  [[nodiscard]] bool same_as(const AveragingRule& other) const;
};

/// The types that a landunit mask admits, sorted; empty for "unity". Throws a usage error.
std::vector<std::int32_t> landunit_types_of(const std::string& mask);

/// The children that count in each target point's mean. Nothing else is ever read.
struct Stencil {
  struct Child {
    LocalIndex point;
    LocalIndex target;
    double weight;
  };
  /// Where a target's part of each list begins.
  struct Start {
    LocalIndex child;
    LocalIndex prefetch;
  };

  std::vector<Start> starts{{}};   ///< And one for the end.
  std::vector<LocalIndex> points;  ///< Per child: target by target, and then in memory order.
  std::vector<double> weight;
  /// A point in each cache line, some way ahead of the line's first use. The list wraps around at
  /// `next_planes`, and those from there on are for the planes that come next.
  std::vector<LocalIndex> prefetch;
  LocalIndex next_planes = 0;
  /// If the rule has a column scale s: s * w, or with `scale_first` s alone.
  std::vector<double> scaled;
  bool scale_first = false;  ///< Whether a term is (x * s) * w, as in ELM, or x * (s * w).
  bool gives_cover = false;

  /// What each child's value is multiplied by first.
  [[nodiscard]] const double* factors() const {
    return scaled.empty() ? weight.data() : scaled.data();
  }

  [[nodiscard]] LocalIndex targets() const { return static_cast<LocalIndex>(starts.size() - 1); }
  /// `children` are in memory order.
  void assign(std::span<const Child> children, std::size_t target_count);
  void rebuild(const AveragingRule& rule, const Model& model, const Weights& weights);
  /// Reads the rule's column scale again.
  void rescale(const AveragingRule& rule, const Hierarchy& hierarchy);

 private:
  void plan_prefetches();
};

}  // namespace landio
