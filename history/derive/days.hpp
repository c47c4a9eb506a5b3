#pragma once

#include <map>
#include <optional>

#include "history/derive/arithmetic.hpp"
#include "history/plan/tape_plan.hpp"
#include "history/reduce/sums.hpp"

namespace landio {

/// For a term that is a daily statistic.
std::optional<Reduction::Kind> daily_reduction(Op op);

/// A daily statistic in the making, which a checkpoint must keep.
struct DaySoFar {
  const Term* term;
  const Space* space;
  Sums sums;
  std::optional<Sums> shares;      ///< The mean of the valid samples', if the tape needs it.
  std::int64_t sampled_after = 0;  ///< It has seen every step after this one.

  /// Whether it has seen the day of that step from its beginning.
  [[nodiscard]] bool is_whole_at(const Timetable& timetable, std::int64_t step) const {
    return timetable.day_begin(step) >= sampled_after;
  }
  void add(const TilePlanes& samples, std::int64_t tile, int points);
  /// Gives the tile's statistic, and begins it anew.
  void take(const TilePlanes& result, std::int64_t tile, int points);
};

/// By the term and its space, in an order that is the same on all ranks.
using Days = std::map<std::pair<std::size_t, std::string>, DaySoFar>;

Days::key_type day_key(std::size_t term, const Space& space);
/// The tape's, which will sample the steps after `nstep`.
Days new_days(const TapePlan& plan, std::int64_t nstep = 0);

}  // namespace landio
