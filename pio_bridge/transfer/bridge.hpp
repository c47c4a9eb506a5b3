#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "core/meters.hpp"
#include "decomp/exchange_plan.hpp"
#include "pio_bridge/store/buffer.hpp"
#include "pio_bridge/store/pnetcdf_store.hpp"
#include "pio_bridge/transfer/file_system.hpp"
#include "pio_bridge/transfer/writer_placement.hpp"

namespace landio {

struct BridgeOptions {
  std::optional<int> writers{};
  std::optional<int> stride{};
  std::optional<std::int64_t> batch_bytes{};
  FileFormat format = FileFormat::cdf5;
  std::map<std::string, std::string> hints{};
  ErrorTimeout error_timeout{};
  std::string folder = ".";  ///< Where files are written.
  std::optional<StoreKind> store{};
};

/// What all parallel files of one Recorder share: the writer ranks, the exchange plans and the
/// buffers. One thread at a time may use it.
class Bridge {
 public:
  /// Collective. Rank 0 is always the first writer.
  Bridge(MPI_Comm comm, BridgeOptions options);

  [[nodiscard]] const Communicator& comm() const { return comm_; }
  /// Nothing on a rank that is no writer.
  [[nodiscard]] const std::optional<Communicator>& writers() const { return writers_; }
  [[nodiscard]] const std::vector<int>& writer_ranks() const { return placement_.ranks; }
  [[nodiscard]] const BridgeOptions& options() const { return options_; }
  [[nodiscard]] std::int64_t batch_bytes() const { return batch_bytes_; }
  /// Whether this rank creates that one of a layout's files, and counts its records.
  [[nodiscard]] bool looks_after(int file) const {
    return writers_ && file % writers_->size() == writers_->rank();
  }

  /// The chosen store, or the plain one if `needs_plain`. Null on a rank that is no writer.
  std::unique_ptr<Store> make_store(const FileLayout& layout, bool needs_plain = false);

  /// Collective the first time. The plan lasts as long as the distribution does.
  const ExchangePlan& plan_for(const DistributionPtr& distribution);

  Meters meters;
  Buffer staging;      ///< A writer's batch or a slice of it, as it lies in the file.
  Buffer owner_side;   ///< This rank's points, on their way to or from the writers.
  Buffer writer_side;  ///< A writer's batch, by owner.
  StrandedFiles stranded;

 private:
  BridgeOptions options_;
  Communicator comm_;
  FileSystem file_system_;
  WriterPlacement placement_;
  std::optional<Communicator> writers_;
  Storage storage_;
  std::int64_t batch_bytes_;
  ExchangePlanCache plans_;
};

}  // namespace landio
