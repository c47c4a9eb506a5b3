#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "pio_bridge/compress/hdf5_format.hpp"
#include "pio_bridge/schema/classic_decoder.hpp"

namespace landio {

/// Where the values of one NetCDF-4 chunk lie in the classic file: in a run for each record.
struct Chunk {
  int variable;
  std::int64_t index;  ///< Among the variable's.
  std::int64_t offset;
  std::int64_t run_bytes;
  std::int64_t runs;
  std::int64_t bytes;  ///< More than the runs hold if it juts out of the variable.
};

/// A stretch of the classic file that one rank reads at once, and the chunks that lie in it.
struct Stretch {
  std::int64_t offset;
  std::int64_t bytes;
  std::span<const Chunk> chunks;
};

/// Cuts a classic file into chunks of up to 2^18 values. Layers share a chunk, since they
/// resemble each other, and so do records if they are small.
struct ChunkPlan {
  explicit ChunkPlan(const ClassicHeader& header);
  ChunkPlan(const ChunkPlan&) = delete;
  ChunkPlan& operator=(const ChunkPlan&) = delete;

  std::vector<hdf5::Storage> storage;  ///< For each variable, with no places yet.
  std::vector<Chunk> chunks;           ///< By offset.
  std::vector<Stretch> stretches;      ///< Likewise.
};

}  // namespace landio
