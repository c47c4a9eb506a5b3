#include "decomp/point_tree.hpp"

#include <tuple>

#include "core/maths.hpp"

namespace landio {

double Nearest::kilometres() const {
  return 2 * earth_radius_km * maths::asin(std::min(chord / 2, 1.0));
}

void keep_distinct(std::vector<Spot>& spots) {
  std::ranges::sort(spots, {}, [](const Spot& s) { return std::tie(s.kind, s.place, s.id); });
  const auto rest =
      std::ranges::unique(spots, {}, [](const Spot& s) { return std::tie(s.kind, s.place); });
  spots.erase(rest.begin(), rest.end());
}

PointTree::PointTree(std::vector<Spot> spots) : spots_(std::move(spots)) {
  keep_distinct(spots_);
  for (std::size_t begin = 0; begin < spots_.size();) {
    const SpotKind kind = spots_[begin].kind;
    std::size_t end = begin;
    while (end < spots_.size() && spots_[end].kind == kind) ++end;
    roots_[kind] = build(begin, end);
    begin = end;
  }
}

std::size_t PointTree::build(std::size_t begin, std::size_t end) {
  constexpr std::size_t leaf_spots = 8;
  Node node{spots_[begin].place, spots_[begin].place, begin, end};
  std::size_t widest = 0;
  for (std::size_t a = 0; a < node.low.size(); ++a) {
    for (std::size_t s = begin; s < end; ++s) {
      node.low[a] = std::min(node.low[a], spots_[s].place[a]);
      node.high[a] = std::max(node.high[a], spots_[s].place[a]);
    }
    if (node.high[a] - node.low[a] > node.high[widest] - node.low[widest]) widest = a;
  }
  const std::size_t index = nodes_.size();
  nodes_.push_back(node);
  if (end - begin <= leaf_spots) return index;
  const std::size_t middle = (begin + end) / 2;
  Spot* const all = spots_.data();
  std::ranges::nth_element(all + begin, all + middle, all + end, {},
                           [widest](const Spot& spot) { return spot.place[widest]; });
  build(begin, middle);
  const std::size_t second = build(middle, end);
  nodes_[index].second_child = second;
  return index;
}

Nearest PointTree::nearest(const Spot& query) const {
  Nearest best;
  double reach = best.chord;
  search(query, reach, [&](std::int64_t id, double chord) {
    best.consider({id, chord});
    reach = best.chord + 2 * chord_step;
  });
  return best;
}

}  // namespace landio
