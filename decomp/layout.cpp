#include "decomp/layout.hpp"

#include <algorithm>
#include <numeric>

namespace landio {

std::vector<std::int64_t> round_robin_cells(std::int64_t cells, Clumps clumps, int segments,
                                            int rank) {
  const std::int64_t count = std::int64_t{clumps.ranks} * clumps.per_rank;
  const auto real = [](std::int64_t number) { return static_cast<double>(number); };
  const bool singly = real(cells) / real(count) < segments;
  // ELM rounds in exactly this order; the integer form gives other owners.
  const auto run_of = [&](std::int64_t cell) {
    return singly ? cell
                  : static_cast<std::int64_t>(real(cell) / real(cells) * segments * real(count));
  };
  const auto first_cell_of = [&](std::int64_t run) {
    std::int64_t low = 0;
    for (std::int64_t high = cells; low < high;) {
      const std::int64_t middle = std::midpoint(low, high);
      if (run_of(middle) < run) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    return low;
  };

  std::vector<std::int64_t> owned;
  const std::int64_t last_run = cells > 0 ? run_of(cells - 1) : -1;
  for (std::int64_t clump = rank; clump < count && clump <= last_run; clump += clumps.ranks) {
    for (std::int64_t run = clump; run <= last_run; run += count) {
      const std::int64_t end = first_cell_of(run + 1);
      for (std::int64_t cell = first_cell_of(run); cell < end; ++cell) owned.push_back(cell);
    }
  }
  return owned;
}

std::vector<std::int64_t> block_cells(std::int64_t cells, int ranks, int rank) {
  const std::int64_t larger = cells % ranks;
  std::vector<std::int64_t> owned(cells / ranks + (rank < larger ? 1 : 0));
  std::iota(owned.begin(), owned.end(),
            cells / ranks * rank + std::min<std::int64_t>(rank, larger));
  return owned;
}

}  // namespace landio
