#pragma once

#include <map>
#include <string>
#include <vector>

#include "restart/state/state.hpp"

namespace landio {

/// A state that owns its values.
class StateCopy {
 public:
  /// Copies the values, unless it is `shape_only`.
  explicit StateCopy(State state);
  StateCopy(StateCopy&&) = default;
  StateCopy& operator=(StateCopy&&) = default;

  [[nodiscard]] const State& state() const { return state_; }

 private:
  State state_;
  std::vector<std::uint64_t> storage_;
};

/// Where this rank's items lie, for each ragged set whose counts never change.
using FixedItems = std::map<std::string, DistributionPtr>;

/// Copies that wait for the coming restart.
class Puts {
 public:
  /// `fixed` is borrowed.
  explicit Puts(const FixedItems& fixed) : fixed_(fixed) {}

  /// These are local, and take arrays whose sizes were checked.
  void put(State state);
  void put_counts(const std::string& items, Level level, const Array& counts);
  /// How many items this rank has in that set. Throws if put_counts has not declared it.
  [[nodiscard]] std::int64_t item_count(const std::string& items) const;

  /// Copies stay after a restart, for another one at the same step, and go with the next step.
  void mark_written();
  void drop_written();

  /// What must be the same on all ranks.
  [[nodiscard]] std::vector<std::string> summary() const;
  /// Collective. The states are views of these copies. Those that are `shape_only` come last, in
  /// the order of their announcement, which is likely the order of writing and of reading.
  [[nodiscard]] std::vector<State> states(const Communicator& comm,
                                          const Hierarchy& hierarchy) const;

 private:
  struct Copy {
    StateCopy copy;
    std::int64_t order = 0;  ///< Among the announcements; else 0.
    bool written = false;
  };
  void keep_copy(State state);
  [[nodiscard]] std::vector<const State*> in_file_order() const;

  const FixedItems& fixed_;
  std::int64_t announcements_ = 0;
  std::map<std::string, Copy> copies_;  ///< By name, so that the order of calls does not matter.
  std::map<std::string, std::int64_t> item_counts_;
};

/// Throws a usage error if a count is negative, or their sum too large for one rank.
std::int64_t total_items(const std::string& items, std::span<const std::int64_t> counts);

}  // namespace landio
