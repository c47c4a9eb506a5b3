#include "pio_bridge/transfer/bridge.hpp"

#include <algorithm>
#include <numeric>

#include "core/errors.hpp"

namespace landio {

char* Buffer::reserve(std::int64_t bytes) {
  if (bytes > size_) {
    bytes_ = std::make_unique_for_overwrite<char[]>(bytes + bytes / 8);
    size_ = bytes + bytes / 8;
  }
  return bytes_.get();
}

// One node's page cache is fastest with batches that fit the processor's cache. Several nodes
// mean a parallel file system, which wants whole stripes.
std::int64_t default_batch_bytes(std::int64_t nodes) {
  return nodes == 1 ? 1 << 20 : 8 << 20;
}

void check_parallel_path(const std::string& path) {
  if (path.find(':') != std::string::npos) {
    fail(ErrorKind::config, "MPI-IO misreads the colon in {}; choose a path without one", path);
  }
#ifdef OPEN_MPI
  constexpr std::size_t longest = 230;
  if (path.size() > longest) {
    fail(ErrorKind::config,
         "Open MPI cannot take paths of more than {} bytes, and {} has {}; choose a shorter one",
         longest, path, path.size());
  }
#endif
}

Bridge::Bridge(MPI_Comm comm, BridgeOptions options)
    : options_(std::move(options)),
      comm_(comm),
      placement_(place_writers()),
      writers_(comm_.subset(
          std::binary_search(placement_.ranks.begin(), placement_.ranks.end(), comm_.rank()))),
      batch_bytes_(options_.batch_bytes.value_or(default_batch_bytes(placement_.nodes))) {
  // Running out of memory in the middle of an exchange would strand the other ranks.
  comm_.together([&] {
    if (!writers_) return;
    for (Buffer* buffer : {&staging, &owner_side, &writer_side}) buffer->reserve(batch_bytes_);
  });
}

Bridge::Placement Bridge::place_writers() const {
  constexpr std::int64_t writers_per_node = 4;
  const auto rank_on_node = comm_.gather_to_all(comm_.node().rank());
  Placement placement{{}, std::count(rank_on_node.begin(), rank_on_node.end(), 0)};
  auto& ranks = placement.ranks;
  if (options_.stride) {
    const std::int64_t most = options_.writers.value_or(comm_.size());
    for (std::int64_t rank = 0; rank < comm_.size() && std::ssize(ranks) < most;
         rank += *options_.stride) {
      ranks.push_back(static_cast<int>(rank));
    }
    return placement;
  }
  // Every node gets its first writer before any gets a second.
  ranks.resize(comm_.size());
  std::iota(ranks.begin(), ranks.end(), 0);
  std::stable_sort(ranks.begin(), ranks.end(),
                   [&](int a, int b) { return rank_on_node[a] < rank_on_node[b]; });
  const std::int64_t wanted =
      options_.writers ? *options_.writers : writers_per_node * placement.nodes;
  ranks.resize(std::min<std::int64_t>(wanted, comm_.size()));
  ranks.shrink_to_fit();
  std::sort(ranks.begin(), ranks.end());
  return placement;
}

const ExchangePlan& Bridge::plan_for(const DistributionPtr& distribution) {
  std::erase_if(plans_, [](const auto& entry) { return entry.second.distribution.expired(); });
  auto found = plans_.find(distribution.get());
  if (found == plans_.end()) {
    // A band's plane of floats fills a 1 MiB stripe; wider bands would only split the messages.
    // The floor keeps writers' pieces more than a page apart, so that MPI-IO never rewrites one
    // writer's bytes while it fills another's gaps.
    const std::int64_t band_points = std::clamp<std::int64_t>(batch_bytes_ / 4, 4096, 1 << 18);
    CachedPlan cached{distribution, {comm_, *distribution, placement_.ranks, band_points}};
    found = plans_.emplace(distribution.get(), std::move(cached)).first;
  }
  return found->second.plan;
}

}  // namespace landio
