#include "history/derive/arithmetic.hpp"

#include <algorithm>
#include <cmath>

#include "core/maths.hpp"
#include "core/vectorised.hpp"

namespace landio {
namespace {

// Selecting in place of branching lets the loops vectorise.
LANDIO_VECTORISED void combine(Op op, const Tile& a, const Tile& b, const Tile& c,
                               double* __restrict out, int points) {
  const auto each = [&](auto rule) {
    for (int i = 0; i < points; ++i) {
      const double result = rule(a[i], b[i]);
      out[i] = (a[i] == missing) | (b[i] == missing) ? missing : result;
    }
  };
  // NaN stays NaN in every operation, so that the record reports it.
  const auto unless_nan = [&](auto rule) {
    each([rule](double x, double y) -> double {
      return std::isunordered(x, y) ? x + y : rule(x, y);
    });
  };
  // clang-format off
  switch (op) {
    case Op::negate: return each([](double x, double) { return -x; });
    case Op::add: return each(std::plus());
    case Op::subtract: return each(std::minus());
    case Op::multiply: return each(std::multiplies());
    case Op::divide: return each(std::divides());
    case Op::power: return unless_nan([](double x, double y) { return maths::pow(x, y); });
    case Op::less_equal: return unless_nan([](double x, double y) { return x <= y ? 1.0 : 0.0; });
    case Op::less: return unless_nan([](double x, double y) { return x < y ? 1.0 : 0.0; });
    case Op::greater_equal: return unless_nan([](double x, double y) { return x >= y ? 1.0 : 0.0; });
    case Op::greater: return unless_nan([](double x, double y) { return x > y ? 1.0 : 0.0; });
    case Op::equal: return unless_nan([](double x, double y) { return x == y ? 1.0 : 0.0; });
    case Op::not_equal: return unless_nan([](double x, double y) { return x != y ? 1.0 : 0.0; });
    case Op::abs: return each([](double x, double) { return std::abs(x); });
    case Op::sqrt: return each([](double x, double) { return std::sqrt(x); });
    case Op::exp: return each([](double x, double) { return maths::exp(x); });
    case Op::log: return each([](double x, double) { return maths::log(x); });
    case Op::min: return unless_nan([](double x, double y) { return std::min(x, y); });
    case Op::max: return unless_nan([](double x, double y) { return std::max(x, y); });
    case Op::where:
      for (int i = 0; i < points; ++i) {
        const double yes = b[i];
        const double no = c[i];
        out[i] = a[i] == missing || std::isnan(a[i]) ? a[i] : a[i] != 0 ? yes : no;
      }
      return;
    case Op::if_missing:
      for (int i = 0; i < points; ++i) {
        const double fallback = b[i];
        out[i] = a[i] == missing ? fallback : a[i];
      }
      return;
    default: std::copy_n(a.begin(), points, out);
  }
  // clang-format on
}

LANDIO_VECTORISED void fold_layers(const Term& term, const Arguments& arguments, Tile& sum,
                                   int points) {
  const TilePlanes& layers = arguments[0];
  Tile thickness;
  std::fill_n(sum.begin(), points, missing);
  for (std::int64_t k = 0; k < layers.count; ++k) {
    weigh_layer(term, arguments, k, thickness, points);
    const Tile& x = layers.values[k];
    for (int i = 0; i < points; ++i) {
      const double more = (sum[i] == missing ? 0 : sum[i]) + x[i] * thickness[i];
      sum[i] = (x[i] != missing) & (thickness[i] != 0) ? more : sum[i];
    }
  }
}

// A constant stands for all of the cell.
void copy_shares(const TilePlanes& from, Tile& out, int points) {
  const Tile& shares = from.shares != nullptr ? *from.shares : whole_cover;
  for (int i = 0; i < points; ++i) out[i] = (*from.values)[i] != missing ? shares[i] : 0;
}

}  // namespace

void weigh_layer(const Term& term, const Arguments& arguments, std::int64_t k, Tile& thickness,
                 int points) {
  if (term.op == Op::sum) {
    std::fill_n(thickness.begin(), points, 1);
    return;
  }
  const double upper = std::min(term.edges[k], term.edges[k + 1]);
  const double lower = std::max(term.edges[k], term.edges[k + 1]);
  for (int i = 0; i < points; ++i) {
    const double from = (*arguments[1].values)[i];
    const double to = (*arguments[2].values)[i];
    const double overlap = std::min(to, lower) - std::max(from, upper);
    thickness[i] = ((from == missing) | (to == missing) | (overlap <= 0)) ? 0 : overlap;
  }
}

void compute_values(const Term& term, const Arguments& arguments, const TilePlanes& result,
                    int points) {
  if (term.op == Op::sum || term.op == Op::integral) {
    return fold_layers(term, arguments, *result.values, points);
  }
  const auto& [a, b, c] = arguments;
  for (std::int64_t plane = 0; plane < result.count; ++plane) {
    const std::int64_t k = plane + term.first_layer;
    if (term.op == Op::share) {
      copy_shares(a.only(k), result.values[plane], points);
    } else {
      combine(term.op, *a.only(k).values, *b.only(k).values, *c.only(k).values,
              result.values[plane].data(), points);
    }
  }
}

}  // namespace landio
