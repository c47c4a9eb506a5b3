#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <vector>

#include "pio_bridge/schema/dataset.hpp"
#include "pio_bridge/store/store.hpp"

namespace landio {

/// What moving one record of a variable between owners and writers needs to know.
struct DistributedVariable {
  const Binding* binding = nullptr;
  int id = 0;              ///< In the schema.
  std::int64_t width = 0;  ///< Bytes per value.
  std::int64_t planes = 1;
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
    const FileLayout& layout, std::span<const Binding> bindings);

/// Cuts blocks into batches of at most `batch_bytes`, counting each block to a multiple of 8 bytes.
std::vector<std::vector<Block>> in_batches(const FileLayout& layout, std::span<const Block> blocks,
                                           std::int64_t batch_bytes);

/// Sorts variables by their place in a file, since PnetCDF takes quadratic time for any other
/// order.
template <class Item>
void sort_in_file_order(const FileLayout& layout, std::vector<Item>& items) {
  std::ranges::stable_sort(items, {}, [&](const Item& item) {
    return std::pair(layout.variables[item.id].has_records, item.id);
  });
}

constexpr std::int64_t aligned(std::int64_t bytes) {
  return (bytes + 7) / 8 * 8;
}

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
