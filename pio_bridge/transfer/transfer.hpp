#pragma once

#include <functional>

#include "pio_bridge/parallel/parallel_file.hpp"
#include "pio_bridge/transfer/batches.hpp"

namespace landio {

using BatchHandler = std::function<void(const std::vector<Extent>&)>;

/// A batch whose parts have reached their writer, which may be empty.
struct ArrivedBatch {
  std::int64_t bytes = 0;
  /// Local. Lays it out as in the file, holes filled, in slices that fit the processor's cache.
  /// The handler gets them in file order, and each is overwritten by the next.
  std::function<void(const BatchHandler&)> assemble;
};

/// Collective. Moves variables of one distribution from their owners to the writers, and calls
/// `store` on every writer once per round.
void send_to_writers(Bridge& bridge, std::span<const DistributedVariable> variables,
                     const std::function<void(const ArrivedBatch&)>& store);

/// Collective. The mirror image: `load` fills each writer's batch, which may be empty, and the
/// owners get their points.
void fetch_from_writers(Bridge& bridge, std::span<const DistributedVariable> variables,
                        const BatchHandler& load);

/// Local. Cuts `ranges` of variables into batches that lie in the staging buffer.
void for_each_batch(Bridge& bridge, const Schema& schema, std::span<const Extent> ranges,
                    const BatchHandler& handle);

}  // namespace landio
