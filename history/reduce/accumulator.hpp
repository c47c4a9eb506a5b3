#pragma once

#include <map>
#include <vector>

#include "history/plan/tape_plan.hpp"
#include "history/reduce/sums.hpp"
#include "history/sample/kernels.hpp"
#include "history/sample/receiver.hpp"

namespace landio {

/// Reduces the samples of a tape's products in time. It never communicates.
class Accumulator {
 public:
  /// `products` are the tape's, or its constants. Both must outlive it.
  Accumulator(const TapePlan& plan, std::span<const Product> products);
  Accumulator(const Accumulator&) = delete;
  Accumulator& operator=(const Accumulator&) = delete;
  ~Accumulator();

  [[nodiscard]] Receiver& receiver_of(std::size_t product);
  /// Says where the coming samples lie. The step that `opens` an interval discards the old sums,
  /// and only the one that `closes` it samples `I` fields.
  void begin_step(std::int64_t nstep, bool opens, bool closes);

  TapeSums sums;
  /// Per product: for local time, the last step's samples, which outlive an interval.
  std::vector<std::vector<double>> last_samples;

 private:
  class Slot;
  /// Per point, the weights of the last step's sample and of this one's.
  struct Interpolation {
    const Product* product;
    std::vector<std::int32_t> last;
    std::vector<std::int32_t> now;
  };

  const TapePlan& plan_;
  Kernels kernels_ = best_kernels();
  std::vector<Slot> slots_;
  std::map<std::pair<const Space*, int>, Interpolation> local_times_;
  bool opens_ = true;
  bool closes_ = true;
  bool samples_ = true;
  std::int64_t bin_ = 0;  ///< Of the daily cycle.
};

}  // namespace landio
