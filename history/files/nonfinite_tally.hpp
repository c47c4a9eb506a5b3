#pragma once

#include <string>
#include <vector>

#include "history/files/frame.hpp"

namespace landio {

/// Counts each field's NaN and Inf values as a record is packed.
class NonfiniteTally {
 public:
  explicit NonfiniteTally(const TapePlan& plan) : plan_(plan) { clear(); }

  void note(std::size_t field, LocalIndex point);
  /// Collective. A line for each field that had any since the last report.
  std::vector<std::string> report(const Communicator& comm, const Frame& frame);

 private:
  void clear();
  [[nodiscard]] std::string place_of(std::int64_t id) const;

  const TapePlan& plan_;
  std::int64_t all_ = 0;
  std::vector<std::int64_t> counts_;
  std::vector<std::int64_t> first_cells_;
};

}  // namespace landio
