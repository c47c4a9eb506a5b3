#include "pio_bridge/transfer/writer_placement.hpp"

#include <algorithm>

namespace landio {

WriterPlacement place_writers(const Communicator& comm, std::optional<int> writers,
                              std::optional<int> stride, bool on_one_node) {
  constexpr std::int64_t writers_per_node = 4;
  // More would only lengthen every collective call of MPI-IO.
  constexpr std::int64_t most_by_default = 1024;
  const Communicator node = comm.node();
  std::int64_t first_on_node = comm.rank();
  if (on_one_node) node.minimum({&first_on_node, 1});
  constexpr int barred = -1;
  const auto rank_on_node =
      comm.gather_to_all(on_one_node && first_on_node > 0 ? barred : node.rank());
  WriterPlacement placement{{}, std::count(rank_on_node.begin(), rank_on_node.end(), 0)};
  auto& ranks = placement.ranks;
  for (std::int64_t rank = 0; rank < comm.size(); rank += stride.value_or(1)) {
    if (rank_on_node[rank] != barred) ranks.push_back(static_cast<int>(rank));
  }
  // Every node gets its first writer before any gets a second.
  if (!stride) std::ranges::stable_sort(ranks, {}, [&](int rank) { return rank_on_node[rank]; });
  const std::int64_t by_default =
      stride ? comm.size() : std::min(writers_per_node * placement.nodes, most_by_default);
  ranks.resize(std::min(writers ? *writers : by_default, std::ssize(ranks)));
  ranks.shrink_to_fit();
  std::sort(ranks.begin(), ranks.end());
  return placement;
}

}  // namespace landio
