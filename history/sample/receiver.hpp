#pragma once

#include <cstdint>

#include "decomp/hierarchy.hpp"

namespace landio {

/// One step's values at some consecutive points of consecutive planes, as [plane][point].
struct Samples {
  std::int64_t plane;
  LocalIndex first;
  int count;
  const double* values;
  /// The share of its point that each valid value is the mean of, if the receiver needs that.
  const double* cover = nullptr;
  int planes = 1;

  [[nodiscard]] Samples only(int k) const {
    const std::ptrdiff_t at = std::ptrdiff_t{k} * count;
    return {plane + k, first, count, values + at, cover != nullptr ? cover + at : nullptr};
  }
};

/// The next stage. Different planes may arrive on different threads.
class Receiver {
 public:
  virtual ~Receiver() = default;
  /// Whether it needs this step's samples.
  [[nodiscard]] virtual bool is_listening() const = 0;
  [[nodiscard]] virtual bool needs_cover() const { return false; }
  virtual void take(const Samples& samples) {
    for (int k = 0; k < samples.planes; ++k) take_plane(samples.only(k));
  }

 protected:
  virtual void take_plane(const Samples& samples) = 0;
};

}  // namespace landio
