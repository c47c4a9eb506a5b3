#pragma once

#include <span>
#include <vector>

#include "decomp/weights.hpp"
#include "history/plan/type_set.hpp"
#include "model/model.hpp"

namespace landio {

/// Target points that are averaged together, so that their means stay in the cache.
inline constexpr int tile_points = 256;

/// The points that a field is averaged to.
struct Target {
  const Selection* selection = nullptr;
  Level level = Level::gridcell;
  /// Makes each cell one point for each type of that level, or each group, as [cell][type].
  std::optional<Level> by_type{};
  std::vector<TypeSet> groups{};
  std::optional<TypeSet> only{};  ///< Whose points count.

  friend bool operator==(const Target&, const Target&) = default;
};

/// What decides which children count in a spatial mean, and by how much.
struct AveragingRule {
  Level source = Level::gridcell;
  Target target;
  std::vector<std::int32_t> landunit_types;  ///< Sorted; empty for all.
  Array column_scale;
  bool weighs_in_cell = false;  ///< Whether weights are shares of the cell, whatever the target.

  [[nodiscard]] bool averages() const {
    return source != target.level || target.by_type || target.only;
  }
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
  /// Children of one target that are neighbours in memory.
  struct Stretch {
    LocalIndex point;
    LocalIndex count;
    std::int16_t target;    ///< In its tile.
    bool ahead_is_in_next;  ///< Whether `ahead` is of the planes that come next.
    LocalIndex ahead;       ///< A point that is worth prefetching meanwhile.
  };
  /// Where a tile's part of each list begins.
  struct Start {
    std::size_t stretch;
    std::size_t child;
  };

  LocalIndex targets = 0;
  std::vector<Start> tiles{{}};    ///< And one for the end.
  std::vector<Stretch> stretches;  ///< Tile by tile, and then in memory order.
  std::vector<double> weight;      ///< Per child.
  /// If the rule has a column scale s: s * w, or with `scale_first` s alone.
  std::vector<double> scaled;
  bool scale_first = false;  ///< Whether a term is (x * s) * w, as in ELM, or x * (s * w).
  bool gives_cover = false;

  /// What each child's value is multiplied by first.
  [[nodiscard]] const double* factors() const {
    return scaled.empty() ? weight.data() : scaled.data();
  }

  /// Calls visit(child, point, target in the tile) for the tile that begins at target `first`.
  template <class Visit>
  void for_each_child(LocalIndex first, const Visit& visit) const {
    const Start* start = &tiles[first / tile_points];
    std::size_t child = start->child;
    for (std::size_t r = start[0].stretch; r < start[1].stretch; ++r) {
      for (LocalIndex k = 0; k < stretches[r].count; ++k)
        visit(child++, stretches[r].point + k, stretches[r].target);
    }
  }

  /// Each target's `children` are in memory order.
  void assign(std::span<const Child> children, std::size_t target_count);
  void rebuild(const AveragingRule& rule, const Model& model, const Weights& weights);
  /// Reads the rule's column scale again.
  void rescale(const AveragingRule& rule, const Hierarchy& hierarchy);
};

}  // namespace landio
