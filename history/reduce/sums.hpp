#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "history/plan/product.hpp"

namespace landio {

/// One product's partial reduction on this rank, as [plane][point].
struct Sums {
  Reduction::Kind kind;
  std::int64_t points;
  std::vector<double> value;           ///< A sum, an extreme, the last sample, or the running mean.
  std::vector<double> squares;         ///< For STD: the sum of squared deviations from that mean.
  std::vector<std::int32_t> count;     ///< Valid samples; for local time, their weights.
  std::vector<std::int64_t> integers;  ///< For a 64-bit constant, which a double would round.
  /// Whether `shares` holds the sum of the valid samples'. A mean's `value` is then weighted by
  /// them.
  bool has_shares = false;
  std::vector<double> shares;

  Sums(Reduction::Kind reduction, std::int64_t point_count, std::int64_t planes);
  /// Before an interval's first sample.
  void keep_shares(bool keeps);
};

/// Per product.
using TapeSums = std::vector<Sums>;

/// All zeros.
TapeSums new_sums(std::span<const Product> products);
/// The memory that each value of a product takes.
std::int64_t bytes_per_value(Reduction::Kind kind, bool has_shares = false);

/// How sums become the values of a file.
struct Finishing {
  ValueType type;
  std::optional<int> keepbits{};                   ///< The bits of mantissa to round to.
  std::function<void(LocalIndex)> on_nonfinite{};  ///< Is told the point of each NaN or Inf.

  /// As a PlaneCopy does.
  void pack(const Sums& sums, std::int64_t plane, const PointList& list, void* packed) const;
};

}  // namespace landio
