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

}  // namespace landio
