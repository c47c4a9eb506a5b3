#pragma once

#include <span>
#include <vector>

#include "decomp/weights.hpp"
#include "model/model.hpp"

namespace landio {

/// Planes averaged in one pass over the children.
inline constexpr int block_planes = 8;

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
  /// A child in its target's sum. It also names two cache lines that are needed soon.
  struct Term {
    LocalIndex point;
    std::uint32_t prefetch_pair : 3;  ///< Of planes: this block's, and then the next one's.
    std::uint32_t prefetch_point : 29;
    double weight;
  };

  std::vector<LocalIndex> starts{0};  ///< Each target's first term, and the end.
  std::vector<Term> terms;            ///< Target by target, and then in memory order.
  /// If the rule has a column scale s: s * w, or with `scale_first` s alone.
  std::vector<double> scaled;
  bool scale_first = false;  ///< Whether a term is (x * s) * w, as in ELM, or x * (s * w).
  bool gives_cover = false;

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
