#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <map>
#include <vector>

#include "core/sphere.hpp"

namespace landio {

/// Only spots of one kind can be near each other.
using SpotKind = std::array<std::int32_t, 4>;

struct Spot {
  UnitVector place{};
  SpotKind kind{};
  std::int64_t id = 0;
};

/// Chords count in steps of 1.5 mm on the Earth, so that rounding breaks no tie.
inline constexpr double chord_step = 0x1p-32;

/// The best spot found so far.
struct Nearest {
  std::int64_t id = -1;  ///< -1 for none.
  double chord = 4;

  /// Takes the other if it is nearer, or as near with a lower id. No order changes the result.
  void consider(const Nearest& other) {
    const auto steps = [](double length) { return std::floor(length / chord_step + 0.5); };
    if (std::pair(steps(other.chord), other.id) < std::pair(steps(chord), id)) *this = other;
  }
  [[nodiscard]] double kilometres() const;
};

/// Sorts by kind, and of the spots of one kind and place keeps that with the lowest id.
void keep_distinct(std::vector<Spot>& spots);

/// A k-d tree for each kind of spot. It never communicates.
class PointTree {
 public:
  explicit PointTree(std::vector<Spot> spots = {});

  [[nodiscard]] Nearest nearest(const Spot& query) const;

  /// Calls visit(id, chord) for the spots of the query's kind within `reach`, which it may lower.
  template <class Visit>
  void search(const Spot& query, const double& reach, const Visit& visit) const {
    if (const auto root = roots_.find(query.kind); root != roots_.end())
      search(root->second, query.place, reach, visit);
  }

 private:
  struct Node {
    UnitVector low{};
    UnitVector high{};
    std::size_t begin = 0;
    std::size_t end = 0;
    std::size_t second_child = 0;  ///< 0 for a leaf. The first child is the next node.
  };

  std::size_t build(std::size_t begin, std::size_t end);

  static double squared_gap(const UnitVector& place, const UnitVector& low,
                            const UnitVector& high) {
    double sum = 0;
    for (std::size_t a = 0; a < place.size(); ++a) {
      const double gap = place[a] - std::min(std::max(place[a], low[a]), high[a]);
      sum += gap * gap;
    }
    return sum;
  }

  template <class Visit>
  void search(std::size_t index, const UnitVector& place, const double& reach,
              const Visit& visit) const {
    const Node& node = nodes_[index];
    if (node.second_child == 0) {
      for (std::size_t s = node.begin; s < node.end; ++s) {
        const double squared = squared_gap(place, spots_[s].place, spots_[s].place);
        if (squared <= reach * reach) visit(spots_[s].id, std::sqrt(squared));
      }
      return;
    }
    const auto with_gap = [&](std::size_t child) {
      return std::pair(squared_gap(place, nodes_[child].low, nodes_[child].high), child);
    };
    std::array children{with_gap(index + 1), with_gap(node.second_child)};
    if (children[1].first < children[0].first) std::swap(children[0], children[1]);
    for (const auto& [gap, child] : children) {
      if (gap <= reach * reach) search(child, place, reach, visit);
    }
  }

  std::vector<Spot> spots_;
  std::vector<Node> nodes_;
  std::map<SpotKind, std::size_t> roots_;
};

}  // namespace landio
