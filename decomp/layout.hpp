#pragma once

#include <cstdint>
#include <vector>

// Each returns the cells, numbered from 0, that `rank` owns, in memory order.
namespace landio {

struct Clumps {
  int ranks = 1;
  int per_rank = 1;
};

/// ELM's default layout, with `segments` runs of cells per clump.
std::vector<std::int64_t> round_robin_cells(std::int64_t cells, Clumps clumps, int segments,
                                            int rank);

/// Contiguous blocks whose sizes differ by at most one.
std::vector<std::int64_t> block_cells(std::int64_t cells, int ranks, int rank);

}  // namespace landio
