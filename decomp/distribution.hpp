#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "decomp/communicator.hpp"

namespace landio {

/// Where this rank's points lie along a dimension of a file. Places that no rank has are holes.
struct Distribution {
  std::int64_t size = 1;
  std::vector<std::int64_t> positions{};
  std::int64_t readers = 1;  ///< How many ranks have a position, on average. Only reads may share.
};

using DistributionPtr = std::shared_ptr<const Distribution>;

/// An empty set gets one hole, since NetCDF has no fixed dimension of length 0.
DistributionPtr make_distribution(std::int64_t size, std::vector<std::int64_t> positions);

struct Numbering {
  std::vector<std::int64_t> starts;  ///< Shaped like the counts.
  std::vector<std::int64_t> totals;  ///< One per column.
};

/// Collective. Each key has `columns` counts. Gives each count the sum of its column over all
/// ranks' smaller keys, which no layout changes. A key held twice is a usage error.
Numbering number_by_key(const Communicator& comm, const Distribution& keys,
                        std::span<const std::int64_t> counts, std::size_t columns);

/// Collective. Lays out `counts[p]` items for each point p, in the points' order in the file.
DistributionPtr distribute_items(const Communicator& comm, const Distribution& points,
                                 std::span<const std::int64_t> counts);

}  // namespace landio
