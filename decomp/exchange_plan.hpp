#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <vector>

#include "decomp/hierarchy.hpp"

namespace landio {

/// One rank's positions within a band, rising, stored as runs of consecutive ones.
class Runs {
 public:
  /// Appends `length` positions from `offset` on.
  void add(std::int64_t offset, std::int64_t length);
  /// How many positions lie below `offset`.
  [[nodiscard]] std::int64_t count_below(std::int64_t offset) const;
  /// Offset and length of each run.
  [[nodiscard]] std::vector<std::int64_t> flattened() const;

  /// Calls visit(offset, length) for each run's part within [begin, end).
  template <class Visit>
  void for_each(std::int64_t begin, std::int64_t end, const Visit& visit) const {
    for (auto run = first_ending_after(begin); run != runs_.end() && run->begin < end; ++run) {
      const std::int64_t from = std::max(run->begin, begin);
      visit(from, std::min(run->end, end) - from);
    }
  }

 private:
  struct Run {
    std::int64_t begin;
    std::int64_t end;
    std::int64_t before;  ///< Positions in earlier runs.
  };
  [[nodiscard]] std::vector<Run>::const_iterator first_ending_after(std::int64_t offset) const;

  std::vector<Run> runs_;
  std::int64_t total_ = 0;
};

/// Who sends what to whom for one distribution. The dimension is cut into bands, and each band
/// has its own group of writers, who know only that band's positions.
struct ExchangePlan {
  /// This rank's points in one band.
  struct Share {
    int band = 0;
    Runs runs{};
    std::vector<LocalIndex> points{};  ///< In the order of their positions.
    bool consecutive = true;           ///< Whether `points` rises in steps of one.
  };
  /// A rank with points in the band that this rank writes.
  struct Owner {
    int rank = 0;
    Runs runs{};
  };

  std::int64_t size = 0;
  std::int64_t band_length = 0;
  int writers_per_band = 1;
  std::vector<Share> shares;
  std::vector<Owner> owners;

  /// Collective. Bands have about `band_points` positions if there are enough `writers`.
  ExchangePlan(const Communicator& comm, const Distribution& distribution,
               std::span<const int> writers, std::int64_t band_points);
};

/// Builds each distribution's plan once, and keeps it as long as the distribution lasts.
class ExchangePlanCache {
 public:
  /// Collective the first time. All calls must agree on all but `distribution`.
  const ExchangePlan& get(const Communicator& comm, const DistributionPtr& distribution,
                          const std::vector<int>& writers, std::int64_t band_points);

 private:
  std::map<std::weak_ptr<const Distribution>, ExchangePlan, std::owner_less<>> plans_;
};

}  // namespace landio
