#pragma once

#include "decomp/communicator.hpp"

namespace landio {

struct WriterPlacement {
  std::vector<int> ranks;  ///< Rising, from rank 0.
  std::int64_t nodes = 1;
};

/// Collective. `writers` and `stride` are `pio_numiotasks` and `pio_stride`. On NFS, nodes that
/// write to one page of a file can undo each other, so there the writers must be `on_one_node`.
WriterPlacement place_writers(const Communicator& comm, std::optional<int> writers,
                              std::optional<int> stride, bool on_one_node);

}  // namespace landio
