#include "pio_bridge/transfer/bridge.hpp"

#include <algorithm>

#include "pio_bridge/store/plain_store.hpp"

namespace landio {
namespace {

FileSystem file_system_on_root(const Communicator& comm, const std::string& folder) {
  return comm.values_from_root<FileSystem>([&] { return std::vector{file_system_of(folder)}; })[0];
}

}  // namespace

Bridge::Bridge(MPI_Comm comm, BridgeOptions options)
    : options_(std::move(options)),
      comm_(comm),
      file_system_(file_system_on_root(comm_, options_.folder)),
      placement_(place_writers(comm_, options_.writers, options_.stride,
                               file_system_.kind == FileSystem::Kind::nfs)),
      writers_(comm_.subset(
          std::binary_search(placement_.ranks.begin(), placement_.ranks.end(), comm_.rank()))),
      storage_{file_system_, placement_.nodes},
      batch_bytes_(options_.batch_bytes.value_or(storage_.batch_bytes())) {
  // Running out of memory in the middle of an exchange would strand the other ranks.
  comm_.together([&] {
    if (!writers_) return;
    for (Buffer* buffer : {&staging, &owner_side, &writer_side}) buffer->reserve(batch_bytes_);
  });
}

std::unique_ptr<Store> Bridge::make_store(const FileLayout& layout, bool needs_plain) {
  if (!writers_) return nullptr;
  // Where writes run side by side, shifts would only halve their number.
  const int shifts = storage_.is_local() && writers_->size() > 1 ? 2 : 1;
  if constexpr (has_pnetcdf) {
    const StoreKind usual = comm_.size() > 1 ? StoreKind::pnetcdf : StoreKind::plain;
    if (!needs_plain && options_.store.value_or(usual) == StoreKind::pnetcdf) {
      auto hints = options_.hints;
      hints.merge(storage_.hints(writers_->size(), layout.files.front().layout.data_end(1)));
      return make_pnetcdf_store(
          layout, {*writers_, shifts, std::move(hints), options_.error_timeout, stranded});
    }
  }
  return std::make_unique<PlainStore>(layout, writers_->rank() % shifts == 1);
}

const ExchangePlan& Bridge::plan_for(const DistributionPtr& distribution) {
  // A band's plane of floats fills a 1 MiB stripe; wider bands would only split the messages.
  // The floor keeps writers' pieces more than a page apart, so that MPI-IO never rewrites one
  // writer's bytes while it fills another's gaps.
  const std::int64_t band_points = std::clamp<std::int64_t>(batch_bytes_ / 4, 4096, 1 << 18);
  return plans_.get(comm_, distribution, placement_.ranks, band_points);
}

}  // namespace landio
