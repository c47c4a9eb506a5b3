#pragma once

#include <map>
#include <string>
#include <vector>

#include "restart/state.hpp"

namespace landio {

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
  void keep_copy(const FieldInfo& info, const Array& values, const std::string& items);

  std::map<std::string, Copy> copies_;  ///< By name, so that the order of calls does not matter.
  std::map<std::string, std::int64_t> item_counts_;
};

/// Throws a usage error if a count is negative, or their sum too large for one rank.
std::int64_t total_items(const std::string& items, std::span<const std::int64_t> counts);

}  // namespace landio
