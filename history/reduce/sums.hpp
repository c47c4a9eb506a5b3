#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "core/reduction.hpp"
#include "pio_bridge/schema/dataset.hpp"

namespace landio {

/// One field's partial reduction on this rank, as [plane][point].
struct Sums {
  Reduction::Kind kind;
  std::int64_t points;
  std::vector<double> value;           ///< A sum, an extreme, the last sample, or the running mean.
  std::vector<double> squares;         ///< For STD: the sum of squared deviations from that mean.
  std::vector<std::int32_t> count;     ///< Valid samples; for local time, their weights.
  std::vector<std::int64_t> integers;  ///< For a 64-bit constant, which a double would round.

  Sums(Reduction::Kind reduction, std::int64_t point_count, std::int64_t planes);
};

/// Per field of a tape.
using TapeSums = std::vector<Sums>;
/// Per field of a tape: for local time, the last step's samples, which outlive an interval.
using LastSamples = std::vector<std::vector<double>>;

/// Packs the finished values as `type`, rounded to `keepbits` bits of mantissa if that is given.
/// `on_nonfinite` is told the point of each NaN or Inf. `sums` must outlive the result.
PlaneCopy finishing(const Sums& sums, ValueType type, std::optional<int> keepbits = {},
                    const std::function<void(LocalIndex)>& on_nonfinite = {});

}  // namespace landio
