#pragma once

#include <atomic>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "decomp/exchange_plan.hpp"
#include "pio_bridge/schema/classic_format.hpp"

namespace landio {

struct BridgeOptions {
  std::optional<int> writers{};
  std::optional<int> stride{};
  std::optional<std::int64_t> batch_bytes{};
  FileFormat format = FileFormat::cdf5;
  std::map<std::string, std::string> hints{};
  ErrorTimeout error_timeout{};
};

/// Totals that the host may read while a background thread adds to them.
struct Meters {
  std::atomic<double> sample{0};
  std::atomic<double> exchange{0};
  std::atomic<double> write{0};
  std::atomic<double> read{0};
  std::atomic<double> verify{0};
  std::atomic<double> compress{0};
  std::atomic<std::int64_t> bytes_written{0};
  std::atomic<std::int64_t> bytes_read{0};
};

/// Memory that grows to the largest size asked of it and is then reused. It is not cleared, so
/// the pages that are never used cost nothing.
class Buffer {
 public:
  /// The contents are lost if it has to grow.
  char* reserve(std::int64_t bytes);

 private:
  std::unique_ptr<char[]> bytes_;
  std::int64_t size_ = 0;
};

/// PnetCDF's files that an exception left open. Closing is collective among the writers, so it
/// must wait until the exception is known to have reached them all.
class StrandedFiles {
 public:
  StrandedFiles() = default;
  StrandedFiles(const StrandedFiles&) = delete;
  StrandedFiles& operator=(const StrandedFiles&) = delete;
  ~StrandedFiles() { close(); }

  void close();

  std::vector<int> ids;
};

/// Bytes per writer and batch, if the user does not say.
std::int64_t default_batch_bytes(std::int64_t nodes);

/// Throws a config error for a path that MPI-IO would misread or crash on.
void check_parallel_path(const std::string& path);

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

  /// Collective the first time. The plan lasts as long as the distribution does.
  const ExchangePlan& plan_for(const DistributionPtr& distribution);

  /// From now on files are left open rather than closed, since closing needs the other ranks.
  void abandon() {
    abandoned_ = true;
    stranded.ids.clear();
  }
  [[nodiscard]] bool abandoned() const { return abandoned_; }

  Meters meters;
  Buffer staging;      ///< A writer's batch, as it lies in the file.
  Buffer owner_side;   ///< This rank's points, on their way to or from the writers.
  Buffer writer_side;  ///< A writer's batch, by owner.
  StrandedFiles stranded;

 private:
  struct Placement {
    std::vector<int> ranks;
    std::int64_t nodes = 1;
  };
  struct CachedPlan {
    std::weak_ptr<const Distribution> distribution;
    ExchangePlan plan;
  };
  [[nodiscard]] Placement place_writers() const;

  BridgeOptions options_;
  Communicator comm_;
  Placement placement_;
  std::optional<Communicator> writers_;
  std::int64_t batch_bytes_;
  std::map<const Distribution*, CachedPlan> plans_;
  std::atomic<bool> abandoned_ = false;
};

}  // namespace landio
