#pragma once

#include "history/derive/arithmetic.hpp"

// The area that the values of defined fields stand for, on one tile of points.
namespace landio {

/// Follows compute_values, for a result that has shares, and fills those and any amounts.
/// `extent` is the share of the cell's land that each point has.
void compute_areas(const Term& term, const Arguments& arguments, const Tile& extent,
                   const TilePlanes& result, int points);

/// For a term that is no sum of others: each amount is the value times its share.
void amounts_from_shares(const TilePlanes& result, int points);

}  // namespace landio
