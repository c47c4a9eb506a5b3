#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <vector>

#include "decomp/hierarchy.hpp"

namespace landio {

/// One rank's positions within a band, rising, stored as ranges of consecutive ones.
class Ranges {
 public:
  /// Appends `length` positions from `offset` on.
  void add(std::int64_t offset, std::int64_t length);
  /// How many positions lie below `offset`.
  [[nodiscard]] std::int64_t count_below(std::int64_t offset) const;
  /// Offset and length of each range.
  [[nodiscard]] std::vector<std::int64_t> flattened() const;

  /// Calls visit(offset, length) for each range's part within [begin, end).
  template <class Visit>
  void for_each(std::int64_t begin, std::int64_t end, const Visit& visit) const {
    for (auto range = first_ending_after(begin); range != ranges_.end() && range->begin < end;
         ++range) {
      const std::int64_t from = std::max(range->begin, begin);
      visit(from, std::min(range->end, end) - from);
    }
  }

 private:
  struct Range {
    std::int64_t begin;
    std::int64_t end;
    std::int64_t before;  ///< Positions in earlier ranges.
  };
  [[nodiscard]] std::vector<Range>::const_iterator first_ending_after(std::int64_t offset) const;

  std::vector<Range> ranges_;
  std::int64_t total_ = 0;
};

/// Who sends what to whom for one distribution. The dimension is cut into bands, and each band
/// has its own group of writers, who know only that band's positions.
struct ExchangePlan {
  /// This rank's points in one band.
  struct Share {
    int band = 0;
    Ranges ranges{};
    std::vector<LocalIndex> points{};  ///< In the order of their positions.
    bool consecutive = true;           ///< Whether `points` rises in steps of one.
  };
  /// A rank with points in the band that this rank writes.
  struct Owner {
    int rank = 0;
    Ranges ranges{};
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
