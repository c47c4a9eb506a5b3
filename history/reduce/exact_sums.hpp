#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "decomp/communicator.hpp"

namespace landio {

/// Sums of doubles whose bits depend on no order or grouping of the terms, after Demmel and Nguyen.
/// Every term is cut into digits at the same powers of two, and a sum adds, as integers, the three
/// digits from the highest that any term has. So it keeps 72 bits or more of its largest term, and
/// can take 2^27 terms. Different sums may be added to on different threads.
class ExactSums {
 public:
  static constexpr std::int64_t bytes_per_sum = 48;

  explicit ExactSums(std::size_t count);

  void add(std::size_t sum, std::span<const double> terms);
  /// Collective. Makes each of the first `count` the sum over all ranks.
  void add_over_ranks(const Communicator& comm, std::size_t count);
  /// Gives a sum, or nothing if it was never added to, and begins it anew.
  std::optional<double> take(std::size_t sum);

 private:
  void raise(std::size_t sum, std::int64_t depth);

  /// Per sum, minus the place of its first digit, so that the least wins.
  std::vector<std::int64_t> depths_;
  std::vector<std::int64_t> least_depths_;
  /// Per sum three digits, and then a count of Inf and of -Inf in one; NaN counts as both.
  std::vector<std::int64_t> digits_;
};

}  // namespace landio
