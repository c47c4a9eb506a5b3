#include "pio_bridge/transfer/writer_placement.hpp"

#include <algorithm>
#include <numeric>

namespace landio {

WriterPlacement place_writers(const Communicator& comm, std::optional<int> writers,
                              std::optional<int> stride) {
  constexpr std::int64_t writers_per_node = 4;
  // More would only lengthen every collective call of MPI-IO.
  constexpr std::int64_t most_by_default = 1024;
  const auto rank_on_node = comm.gather_to_all(comm.node().rank());
  WriterPlacement placement{{}, std::count(rank_on_node.begin(), rank_on_node.end(), 0)};
  auto& ranks = placement.ranks;
  if (stride) {
    const std::int64_t most = writers.value_or(comm.size());
    for (std::int64_t rank = 0; rank < comm.size() && std::ssize(ranks) < most; rank += *stride) {
      ranks.push_back(static_cast<int>(rank));
    }
    return placement;
  }
  // Every node gets its first writer before any gets a second.
  ranks.resize(comm.size());
  std::iota(ranks.begin(), ranks.end(), 0);
  std::stable_sort(ranks.begin(), ranks.end(),
                   [&](int a, int b) { return rank_on_node[a] < rank_on_node[b]; });
  const std::int64_t wanted =
      writers ? *writers : std::min(writers_per_node * placement.nodes, most_by_default);
  ranks.resize(std::min<std::int64_t>(wanted, comm.size()));
  ranks.shrink_to_fit();
  std::sort(ranks.begin(), ranks.end());
  return placement;
}

}  // namespace landio
