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

/// Target points that are averaged together, so that their sums stay in the cache.
inline constexpr int tile_points = 256;

/// The children that count in each target point's mean. Nothing else is ever read.
/// They are listed tile by tile and then in memory order, so that each plane is read as a stream.
struct Stencil {
  struct Child {
    LocalIndex point;
    LocalIndex target;
    double weight;
  };
  /// Children of one target that are adjacent in memory.
  struct Segment {
    LocalIndex point;
    LocalIndex count;
    LocalIndex target;  ///< Within the tile.
    LocalIndex ahead;   ///< A point that will be needed soon.
  };
  struct TileStart {
    std::size_t segment;
    std::size_t child;
  };

  std::int64_t target_count = 0;
  std::vector<TileStart> tiles;  ///< And one for the end.
  std::vector<Segment> segments;
  std::vector<double> weight;  ///< Per child.
  /// If the rule has a column scale s: s * w, or with `scale_first` s alone.
  std::vector<double> scaled;
  bool scale_first = false;  ///< Whether a term is (x * s) * w, as in ELM, or x * (s * w).
  bool gives_cover = false;

  /// What each child's value is multiplied by first.
  [[nodiscard]] const double* factors() const {
    return scaled.empty() ? weight.data() : scaled.data();
  }

  [[nodiscard]] std::span<const Segment> segments_of(std::size_t tile) const {
    return {segments.data() + tiles[tile].segment, segments.data() + tiles[tile + 1].segment};
  }

  /// `children` are in memory order.
  void assign(std::span<const Child> children, std::size_t targets);
  void rebuild(const AveragingRule& rule, const Model& model, const Weights& weights);
  /// Reads the rule's column scale again.
  void rescale(const AveragingRule& rule, const Hierarchy& hierarchy);
};

}  // namespace landio
