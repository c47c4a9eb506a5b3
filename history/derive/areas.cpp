#include "history/derive/areas.hpp"

#include <algorithm>
#include <cmath>

#include "core/vectorised.hpp"

namespace landio {
namespace {

bool is_constant(const TilePlanes& plane) {
  return plane.shares == nullptr;
}

double amount_of(double value, double share) {
  return value != missing && share > 0 ? value * share : 0;
}

// One plane of an operand. A constant has no area of its own, and takes its partner's.
class Operand {
 public:
  Operand(const TilePlanes& plane, const Tile& partners_shares)
      : values_(*plane.values),
        shares_(is_constant(plane) ? partners_shares : *plane.shares),
        amounts_(plane.amounts) {}

  [[nodiscard]] double share(int i) const { return values_[i] != missing ? shares_[i] : 0; }
  [[nodiscard]] double amount(int i) const {
    return amounts_ != nullptr ? (*amounts_)[i] : amount_of(values_[i], shares_[i]);
  }

 private:
  const Tile& values_;
  const Tile& shares_;
  const Tile* amounts_;
};

void fill(Tile* tile, int points, const auto& value_at) {
  if (tile == nullptr) return;
  for (int i = 0; i < points; ++i) (*tile)[i] = value_at(i);
}

// Limits the shares to the least of the operands', and to 0 where there is no value.
void take_least_share(const Arguments& operands, const TilePlanes& out, int points) {
  Tile& shares = *out.shares;
  for (const TilePlanes& operand : operands) {
    if (is_constant(operand)) continue;
    fill(&shares, points, [&](int i) { return std::min(shares[i], (*operand.shares)[i]); });
  }
  fill(&shares, points, [&](int i) { return (*out.values)[i] != missing ? shares[i] : 0; });
}

// Each point takes the share and the amount of one operand, or of none.
void choose(const Term& term, const Arguments& operands, const Tile& extent, const TilePlanes& out,
            int points) {
  const auto& [a, b, c] = operands;
  const Tile& first = *a.values;
  if (term.op == Op::if_missing) {
    // Its partner has no area where the constant counts, so that stands for all of the point.
    const Tile& all = term.is_per_land ? whole_cover : extent;
    const Operand given(a, all);
    const Operand fallback(b, all);
    const auto chosen = [&](int i) -> const Operand& {
      return first[i] != missing ? given : fallback;
    };
    fill(out.shares, points, [&](int i) { return chosen(i).share(i); });
    fill(out.amounts, points, [&](int i) { return chosen(i).amount(i); });
    return;
  }
  const Tile& partner = *(!is_constant(b) ? b : !is_constant(c) ? c : a).shares;
  const Operand condition(a, partner);
  const Operand yes(b, partner);
  const Operand no(c, partner);
  const auto chosen = [&](int i) -> const Operand& {
    return first[i] == missing || std::isnan(first[i]) ? condition : first[i] != 0 ? yes : no;
  };
  fill(out.shares, points, [&](int i) { return chosen(i).share(i); });
  fill(out.amounts, points, [&](int i) { return first[i] != missing ? chosen(i).amount(i) : 0; });
}

// Returns false unless the term is linear in the operands that are no constants.
bool add_up_amounts(Op op, const Arguments& operands, const TilePlanes& out, int points) {
  const TilePlanes& a = operands[0];
  const TilePlanes& b = operands[1];
  const Tile& partner = *(is_constant(a) ? b : a).shares;
  const Operand x(a, partner);
  const Operand y(b, partner);
  const auto scale = [&](const Operand& part, const Tile& factor, auto rule) {
    fill(out.amounts, points, [&](int i) {
      const bool counts = factor[i] != missing && (part.share(i) > 0 || part.amount(i) != 0);
      return counts ? rule(part.amount(i), factor[i]) : 0;
    });
  };
  if (op == Op::add) {
    fill(out.amounts, points, [&](int i) { return x.amount(i) + y.amount(i); });
  } else if (op == Op::subtract) {
    fill(out.amounts, points, [&](int i) { return x.amount(i) - y.amount(i); });
  } else if (op == Op::negate) {
    fill(out.amounts, points, [&](int i) { return -x.amount(i); });
  } else if (op == Op::layer || op == Op::layers) {
    *out.amounts = *a.amounts;
  } else if (op == Op::multiply && is_constant(a)) {
    scale(y, *a.values, std::multiplies());
  } else if (op == Op::multiply && is_constant(b)) {
    scale(x, *b.values, std::multiplies());
  } else if (op == Op::divide && is_constant(b)) {
    scale(x, *b.values, std::divides());
  } else {
    return false;
  }
  return true;
}

// Each layer adds its amount on its own area. The share is the least of those that have a value.
void fold_areas(const Term& term, const Arguments& arguments, const TilePlanes& out, int points) {
  const TilePlanes& layers = arguments[0];
  fill(out.shares, points, [](int) { return 1; });
  fill(out.amounts, points, [](int) { return 0; });
  Tile thickness;
  for (std::int64_t k = 0; !is_constant(layers) && k < layers.count; ++k) {
    weigh_layer(term, arguments, k, thickness, points);
    fill(out.shares, points, [&](int i) {
      const bool counts = layers.values[k][i] != missing && thickness[i] != 0;
      return std::min((*out.shares)[i], counts ? layers.shares[k][i] : 1);
    });
    fill(out.amounts, points, [&](int i) {
      const double amount = layers.amounts[k][i];
      return (*out.amounts)[i] + (thickness[i] != 0 ? amount * thickness[i] : 0);
    });
  }
  take_least_share(term.op == Op::sum ? Arguments{} : Arguments{{{}, arguments[1], arguments[2]}},
                   out, points);
  if (is_constant(layers)) amounts_from_shares(out, points);
}

LANDIO_VECTORISED void areas_of_plane(const Term& term, const Arguments& operands,
                                      const Tile& extent, const TilePlanes& out, int points) {
  if (term.op == Op::where || term.op == Op::if_missing) {
    return choose(term, operands, extent, out, points);
  }
  // A share, or a product with one, has been spread over all of the cell's land.
  const bool is_spread = term.is_per_land && (term.op == Op::share || term.op == Op::multiply);
  fill(out.shares, points, [](int) { return 1; });
  take_least_share(is_spread ? Arguments{} : operands, out, points);
  if (out.amounts != nullptr && !add_up_amounts(term.op, operands, out, points)) {
    amounts_from_shares(out, points);
  }
}

}  // namespace

void compute_areas(const Term& term, const Arguments& arguments, const Tile& extent,
                   const TilePlanes& result, int points) {
  if (term.op == Op::sum || term.op == Op::integral) {
    return fold_areas(term, arguments, result, points);
  }
  const auto& [a, b, c] = arguments;
  for (std::int64_t plane = 0; plane < result.count; ++plane) {
    const std::int64_t k = plane + term.first_layer;
    areas_of_plane(term, {a.only(k), b.only(k), c.only(k)}, extent, result.only(plane), points);
  }
}

void amounts_from_shares(const TilePlanes& result, int points) {
  for (std::int64_t k = 0; result.amounts != nullptr && k < result.count; ++k) {
    fill(&result.amounts[k], points,
         [&](int i) { return amount_of(result.values[k][i], result.shares[k][i]); });
  }
}

}  // namespace landio
