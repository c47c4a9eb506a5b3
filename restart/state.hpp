#pragma once

#include <map>
#include <string>
#include <vector>

#include "restart/model.hpp"

namespace landio {

/// A restart variable and the memory that holds it.
struct State {
  FieldInfo info;
  Array values{};
  bool optional = false;
  std::vector<std::string> former_names{};
  std::string items{};  ///< The ragged set that it is on; if empty, it is on `info.level`.
  DistributionPtr item_places{};
};

/// The name of the variable that holds a ragged set's counts.
std::string counts_name(std::string_view items);
/// The dimension of its points, or "" for global state.
std::string point_dimension(const State& state);
/// Null for global state.
DistributionPtr distribution_of(const State& state, const Hierarchy& hierarchy);

/// Adds it as (point, axes), which is ELM's order in restarts.
void add_state(Dataset& dataset, const Hierarchy& hierarchy, const State& state);

/// Copies that wait for the coming restart.
class Puts {
 public:
  /// These are local, and take arrays whose sizes were checked.
  void put(const FieldInfo& info, const Array& values, const std::string& items = {});
  void put_counts(const std::string& items, Level level, const Array& counts);
  /// How many items this rank has in that set. Throws if put_counts has not declared it.
  [[nodiscard]] std::int64_t item_count(const std::string& items) const;

  /// Copies stay after a restart, for another one at the same step, and go with the next step.
  void mark_written();
  void drop_written();

  /// What must be the same on all ranks.
  [[nodiscard]] std::vector<std::string> summary() const;
  /// Collective. The states are views of these copies.
  [[nodiscard]] std::vector<State> states(const Communicator& comm,
                                          const Hierarchy& hierarchy) const;

 private:
  struct Copy {
    FieldInfo info;
    std::string items;
    std::vector<std::uint64_t> storage;
    Array view;
    bool written = false;
  };
  std::map<std::string, Copy> copies_;  ///< By name, so that the order of calls does not matter.
  std::map<std::string, std::int64_t> item_counts_;
};

/// Throws a usage error if a count is negative, or their sum too large for one rank.
std::int64_t total_items(const std::string& items, std::span<const std::int64_t> counts);

}  // namespace landio
