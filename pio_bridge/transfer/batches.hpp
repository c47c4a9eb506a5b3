#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "pio_bridge/schema/dataset.hpp"

namespace landio {

/// What moving one record of a variable between owners and writers needs to know.
struct DistributedVariable {
  const Binding* binding = nullptr;
  int id = 0;              ///< In the schema.
  std::int64_t width = 0;  ///< Bytes per value.
  std::int64_t planes = 1;
  std::int64_t first = 0;  ///< Where its record begins in the flattened variable.
  std::uint64_t fill = 0;  ///< The bits that holes get.

  [[nodiscard]] bool interleaved() const { return binding->point_major && planes > 1; }
};

/// Some planes of one variable, over positions [begin, end) of a band.
struct Piece {
  const DistributedVariable* variable = nullptr;
  std::int64_t first_plane = 0;
  std::int64_t planes = 1;
  std::int64_t begin = 0;
  std::int64_t end = 0;
};

using Batch = std::vector<Piece>;

/// Sorts the distributed ones of `bindings` into one list per distribution, each in file order.
std::vector<std::vector<DistributedVariable>> group_by_distribution(
    const Schema& schema, std::span<const Binding> bindings, std::int64_t record);

/// Cuts a band's values into batches of at most `batch_bytes`, or one point's planes if that is
/// more. Every rank gets the same result without communicating.
class BatchCutter {
 public:
  BatchCutter(std::span<const DistributedVariable> variables, std::int64_t band_length,
              std::int64_t batch_bytes)
      : variables_(variables), band_length_(band_length), batch_bytes_(batch_bytes) {}

  [[nodiscard]] bool done() const { return variables_.empty(); }
  /// Empty once done.
  Batch next();

 private:
  std::span<const DistributedVariable> variables_;
  std::int64_t band_length_;
  std::int64_t batch_bytes_;
  std::int64_t plane_ = 0;
  std::int64_t position_ = 0;
};

}  // namespace landio
