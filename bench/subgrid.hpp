#pragma once

#include <cstdint>
#include <vector>

#include "bench/workload.hpp"
#include "core/levels.hpp"

namespace landio::bench {

/// One rank's points on one level, in ELM's memory order: all soil landunits first, then all of
/// the next type, so that a cell's children are scattered.
struct Points {
  std::int64_t total = 0;  ///< Over all ranks.
  /// A cell's id in the grid; for a lower level, the point's place in a restart file.
  std::vector<std::int64_t> key;
  std::vector<int> parent;
  std::vector<int> cell;
  std::vector<int> landunit;  ///< Empty above the landunit.
  std::vector<int> type;      ///< Of the landunit; 0 above it.
  std::vector<int> code;      ///< ELM's type of the point itself.
  std::vector<double> weight;
  std::vector<double> weight_in_cell;
  std::vector<std::uint8_t> active;

  [[nodiscard]] std::int64_t size() const { return std::ssize(key); }
};

using Hierarchy = PerLevel<Points>;

inline constexpr int soil_landunit = 1;

/// Per cell, on average.
enum class Depth {
  cells_only,
  thin,  ///< 1 topounit, 1.6 landunits, 1.6 columns and 2.6 pfts.
  elm,   ///< 1 topounit, 4.3 landunits, 16.3 columns and 32.3 pfts.
};

/// This rank's share in ELM's round-robin layout, with every point active.
Hierarchy make_hierarchy(const Land& land, Depth depth, const Communicator& comm);

/// Leaves a tenth of ELM's columns and pfts active, as in a real run: soil, lakes, a few
/// vegetation types in each cell, and few towns.
void deactivate_most(Hierarchy& hierarchy);

}  // namespace landio::bench
