#pragma once

#include "history/plan/formulas.hpp"
#include "history/sample/kernels.hpp"

// The operations of defined fields, on one tile of points. None keeps state.
namespace landio {

/// A term's planes on the tile.
struct TilePlanes {
  Tile* values = nullptr;
  Tile* cover = nullptr;  ///< Null unless the tape needs it; see Samples.
  std::int64_t count = 1;

  /// A lone plane is repeated along the other arguments' axes.
  [[nodiscard]] std::int64_t at(std::int64_t plane) const { return count == 1 ? 0 : plane; }
};

/// For any term that has arguments and is no daily statistic. Absent arguments repeat the first.
void compute(const Term& term, const std::array<TilePlanes, 3>& arguments, const TilePlanes& result,
             int points);

}  // namespace landio
