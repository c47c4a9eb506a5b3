#pragma once

#include <atomic>
#include <cstdint>

namespace landio {

/// Totals that the host may read while a background thread adds to them.
struct Meters {
  std::atomic<double> sample{0};
  std::atomic<double> exchange{0};
  std::atomic<double> write{0};
  std::atomic<double> read{0};
  std::atomic<double> verify{0};
  std::atomic<double> compress{0};
  std::atomic<double> wait{0};
  std::atomic<std::int64_t> bytes_written{0};
  std::atomic<std::int64_t> bytes_read{0};
};

}  // namespace landio
