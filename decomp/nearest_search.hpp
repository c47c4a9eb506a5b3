#pragma once

#include <functional>
#include <map>
#include <vector>

#include "decomp/hierarchy.hpp"
#include "decomp/point_tree.hpp"

namespace landio {

/// Finds the nearest of the spots that all ranks hold between them. No layout changes an answer.
///
/// A few spots become seeds, which every rank knows, and each has a rank as its keeper. Every spot
/// moves to the keeper of the nearest seed of its kind. So a rank holds about its share of the
/// spots, however they were ordered, and a query needs only the keepers of the seeds around it.
class NearestSearch {
 public:
  /// Collective. Ids are at least 0, and distinct.
  NearestSearch(const Communicator& comm, std::vector<Spot> spots);

  using Query = std::function<Spot(LocalIndex)>;
  /// Collective. The answers to this rank's `count` queries, whose ids are ignored.
  [[nodiscard]] std::vector<Nearest> find(LocalIndex count, const Query& query) const;

 private:
  using QueriesByKeeper = std::map<int, std::vector<LocalIndex>>;

  [[nodiscard]] int keeper_of(std::int64_t seed, const SpotKind& kind) const;
  [[nodiscard]] std::size_t rounds_for(const QueriesByKeeper& lists) const;
  void ask(const QueriesByKeeper& lists, const Query& query, std::vector<Nearest>& answers) const;

  const Communicator& comm_;
  PointTree seeds_;
  std::vector<double> radii_;  ///< By seed, the chord to the farthest of its spots.
  PointTree kept_;
};

}  // namespace landio
