#pragma once

#include <array>
#include <cstdint>

#include "decomp/communicator.hpp"

namespace landio {

/// Sums a number of each cell in fixed point, so that no layout changes a bit.
class CellSum {
 public:
  void add(std::int64_t id, double value);
  /// Collective.
  void add_other_ranks(const Communicator& comm) { comm.sum(words_); }

  [[nodiscard]] double plain() const { return total(0); }
  /// With a weight that each cell draws from its id, so that it changes when cells swap values.
  /// Unlike a checksum, it hardly changes when another compiler rounds them otherwise.
  [[nodiscard]] double by_place() const { return total(limbs); }
  /// The values that are in neither sum: negative, huge or NaN.
  [[nodiscard]] std::int64_t left_out() const { return words_.back(); }

 private:
  static constexpr int limbs = 4;
  [[nodiscard]] double total(int first) const;

  std::array<std::int64_t, 2 * limbs + 1> words_{};
};

}  // namespace landio
