#pragma once

#include "history/plan/formulas.hpp"
#include "history/sample/kernels.hpp"

// The operations of defined fields, on one tile of points. None keeps state.
namespace landio {

/// A term's planes on the tile.
struct TilePlanes {
  Tile* values = nullptr;
  /// See Samples. Both are null for a constant, and where the tape does not need them.
  Tile* shares = nullptr;
  Tile* amounts = nullptr;
  std::int64_t count = 1;

  /// One of the planes. A lone one is repeated along the other arguments' axes.
  [[nodiscard]] TilePlanes only(std::int64_t plane) const {
    const auto at = [k = count == 1 ? 0 : plane](Tile* all) { return all ? all + k : nullptr; };
    return {at(values), at(shares), at(amounts)};
  }
};

/// Absent ones repeat the first.
using Arguments = std::array<TilePlanes, 3>;

/// For any term that has arguments and is no daily statistic.
void compute_values(const Term& term, const Arguments& arguments, const TilePlanes& result,
                    int points);

/// How much of layer `k` counts in a sum or an integral; 0 if none does.
void weigh_layer(const Term& term, const Arguments& arguments, std::int64_t k, Tile& thickness,
                 int points);

}  // namespace landio
