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

/// Chunks of the same records that lie side by side in each of them. One rank reads them at once.
struct Stretch {
  std::int64_t bytes;
  std::span<const Chunk> chunks;

  [[nodiscard]] std::int64_t offset() const { return chunks.front().offset; }
  /// Within one record.
  [[nodiscard]] std::int64_t width() const {
    return chunks.back().offset + chunks.back().run_bytes - offset();
  }
};

/// Cuts a classic file into chunks as archives ask: of at least 4 MiB unless the variable is
/// smaller, equally long in time, and one each for the time and its bounds.
struct ChunkPlan {
  explicit ChunkPlan(const ClassicHeader& header);
  ChunkPlan(const ChunkPlan&) = delete;
  ChunkPlan& operator=(const ChunkPlan&) = delete;

  std::vector<hdf5::Storage> storage;  ///< For each variable, with no places yet.
  std::vector<Chunk> chunks;           ///< In the order that the compressed file has them.
  std::vector<Stretch> stretches;      ///< Likewise.
};

}  // namespace landio
