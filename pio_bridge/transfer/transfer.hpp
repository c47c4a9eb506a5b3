#pragma once

#include <functional>

#include "pio_bridge/parallel/parallel_file.hpp"
#include "pio_bridge/transfer/batches.hpp"

namespace landio {

/// Called on every writer once per batch, with nothing if the batch has nothing for it.
using BatchHandler = std::function<void(const std::vector<Extent>&)>;

/// Collective. Moves variables of one distribution from their owners to the writers, which lay
/// each batch out as in the file, holes filled, and hand it to `store`.
void send_to_writers(Bridge& bridge, std::span<const DistributedVariable> variables,
                     const BatchHandler& store);

/// Collective. The mirror image: `load` fills each batch, and the owners get their points.
void fetch_from_writers(Bridge& bridge, std::span<const DistributedVariable> variables,
                        const BatchHandler& load);

/// Local. Cuts `ranges` of variables into batches that lie in the staging buffer.
void for_each_batch(Bridge& bridge, const Schema& schema, std::span<const Extent> ranges,
                    const BatchHandler& handle);

}  // namespace landio
