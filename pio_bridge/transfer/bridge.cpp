#include "pio_bridge/transfer/bridge.hpp"

#include <algorithm>

namespace landio {
namespace {

FileSystem file_system_on_root(const Communicator& comm, const std::string& folder) {
  return comm.values_from_root<FileSystem>([&] { return std::vector{file_system_of(folder)}; })[0];
}

}  // namespace

Bridge::Bridge(MPI_Comm comm, BridgeOptions options)
    : options_(std::move(options)),
      comm_(comm),
      placement_(place_writers(comm_, options_.writers, options_.stride)),
      writers_(comm_.subset(
          std::binary_search(placement_.ranks.begin(), placement_.ranks.end(), comm_.rank()))),
      storage_{file_system_on_root(comm_, options_.folder), placement_.nodes},
      batch_bytes_(options_.batch_bytes.value_or(storage_.batch_bytes())) {
  // Running out of memory in the middle of an exchange would strand the other ranks.
  comm_.together([&] {
    if (!writers_) return;
    for (Buffer* buffer : {&staging, &owner_side, &writer_side}) buffer->reserve(batch_bytes_);
  });
}

// Where writes run side by side, shifts would only halve their number.
int Bridge::shifts() const {
  return storage_.is_local() && writer_ranks().size() > 1 ? 2 : 1;
}

std::map<std::string, std::string> Bridge::hints(std::int64_t file_bytes) const {
  auto hints = options_.hints;
  hints.merge(storage_.hints(std::ssize(writer_ranks()), file_bytes));
  return hints;
}

const ExchangePlan& Bridge::plan_for(const DistributionPtr& distribution) {
  // A band's plane of floats fills a 1 MiB stripe; wider bands would only split the messages.
  // The floor keeps writers' pieces more than a page apart, so that MPI-IO never rewrites one
  // writer's bytes while it fills another's gaps.
  const std::int64_t band_points = std::clamp<std::int64_t>(batch_bytes_ / 4, 4096, 1 << 18);
  return plans_.get(comm_, distribution, placement_.ranks, band_points);
}

}  // namespace landio
