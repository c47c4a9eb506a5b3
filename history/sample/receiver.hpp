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
  /// The share of its point that each valid value stands for, if the receiver needs that.
  const double* shares = nullptr;
  int planes = 1;
  /// What each point adds to a total, per area of land, if that is not its value times its share.
  /// The parts of a sum have areas of their own, and count even where the sum is missing.
  const double* amounts = nullptr;

  [[nodiscard]] Samples only(int k) const {
    const std::ptrdiff_t at = std::ptrdiff_t{k} * count;
    const auto from = [at](const double* all) { return all != nullptr ? all + at : nullptr; };
    return {plane + k, first, count, values + at, from(shares), 1, from(amounts)};
  }
};

/// The next stage. Different planes may arrive on different threads.
class Receiver {
 public:
  virtual ~Receiver() = default;
  /// Whether it needs this step's samples.
  [[nodiscard]] virtual bool is_listening() const = 0;
  [[nodiscard]] virtual bool needs_shares() const { return false; }
  /// Says that this step's samples are all missing because none is due, as of a daily value at
  /// noon.
  virtual void pass_over_step() {}
  virtual void take(const Samples& samples) {
    for (int k = 0; k < samples.planes; ++k) take_plane(samples.only(k));
  }

 protected:
  virtual void take_plane(const Samples& samples) = 0;
};

}  // namespace landio
