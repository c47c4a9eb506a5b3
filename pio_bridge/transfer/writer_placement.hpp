#pragma once

#include "decomp/communicator.hpp"

namespace landio {

struct WriterPlacement {
  std::vector<int> ranks;  ///< Rising, from rank 0.
  std::int64_t nodes = 1;
};

/// Collective. `writers` and `stride` are `pio_numiotasks` and `pio_stride`.
WriterPlacement place_writers(const Communicator& comm, std::optional<int> writers,
                              std::optional<int> stride);

/// Bytes per writer and batch, if the user does not say. One node's page cache is fastest with
/// batches that fit the processor's cache. Several nodes mean a parallel file system, which wants
/// whole stripes.
constexpr std::int64_t default_batch_bytes(std::int64_t nodes) {
  return nodes == 1 ? 1 << 20 : 8 << 20;
}

}  // namespace landio
