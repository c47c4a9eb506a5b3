#pragma once

#include <span>
#include <vector>

#include "restart/read/restart_input.hpp"

namespace landio {

/// Which position of a file's dimension each of this rank's points takes its values from. A rank
/// reads each of its donors once, however many of its points take it.
class Donors {
 public:
  /// Collective. `of_points` has a position below `size` for each point, or -1 for none.
  Donors(const Communicator& comm, std::int64_t size, std::vector<std::int64_t> of_points);

  /// The points that have a donor, sorted by it.
  [[nodiscard]] const std::vector<LocalIndex>& takers() const { return takers_; }
  /// The distinct donors, rising.
  [[nodiscard]] const DistributionPtr& where() const { return where_; }
  /// Turns a `copy` into this rank's points into one for where(). This object must outlive it.
  [[nodiscard]] PlaneCopy spreading(ValueType stored, PlaneCopy copy) const;

  /// Collective. The donors of a ragged set with `counts` items at each point, where those of
  /// donor d of where() begin at `starts[d]`, among `size`.
  [[nodiscard]] Donors of_items(const Communicator& comm, std::int64_t size,
                                std::span<const std::int64_t> starts,
                                std::span<const std::int64_t> counts) const;

  bool are_own = false;  ///< Whether every point of every rank is its own donor.

 private:
  std::vector<std::int64_t> of_points_;
  DistributionPtr where_;
  std::vector<LocalIndex> takers_;
  std::vector<LocalIndex> first_taker_;  ///< By donor, and one more.
};

/// What fills `state` from the `donors`' values of `variable`. Global state has none, and is
/// copied.
Binding bind_through(const Donors* donors, const RestartInput& input, const State& state,
                     const Variable& variable);

}  // namespace landio
