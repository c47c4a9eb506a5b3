#pragma once

#include "decomp/hierarchy.hpp"
#include "landio/options.hpp"

namespace landio {

/// Throws a usage error, naming `what`, unless `array` is a readable view of `points` points.
void check_points(const Array& array, std::int64_t points, std::string_view what);

/// Takes the host's description of its grid and levels, in any order, and checks it.
class HierarchyBuilder {
 public:
  /// These two are local, and throw a usage error for what one rank alone can see.
  void set_grid(const Grid& grid);
  void add_level(Level level, const Subgrid& subgrid);

  /// Collective. Ranks must already have been found to agree on summary().
  Hierarchy build(const Communicator& comm) &&;
  /// What must be the same on all ranks.
  [[nodiscard]] std::vector<std::string> summary() const;

 private:
  void link_levels();
  void settle_optional_arrays(const Communicator& comm);

  Hierarchy result_;
  PerLevel<std::vector<std::int64_t>> parents_;  ///< As given, but counted from 0.
};

}  // namespace landio
