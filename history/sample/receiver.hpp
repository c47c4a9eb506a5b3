#pragma once

#include <cstdint>

#include "decomp/hierarchy.hpp"

namespace landio {

/// One step's values at some consecutive points of one plane.
struct Samples {
  std::int64_t plane;
  LocalIndex first;
  int count;
  const double* values;
  /// The share of its point that each valid value is the mean of, if the receiver needs that.
  const double* cover = nullptr;
};

/// The next stage. Different planes may arrive on different threads.
class Receiver {
 public:
  virtual ~Receiver() = default;
  /// Whether it needs this step's samples.
  [[nodiscard]] virtual bool is_listening() const = 0;
  [[nodiscard]] virtual bool needs_cover() const { return false; }
  virtual void take(const Samples& samples) = 0;
};

}  // namespace landio
