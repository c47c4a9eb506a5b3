#include "history/derive/arithmetic.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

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
  // clang-format off
  switch (op) {
    case Op::negate: return each([](double x, double) { return -x; });
    case Op::add: return each(std::plus());
    case Op::subtract: return each(std::minus());
    case Op::multiply: return each(std::multiplies());
    case Op::divide: return each(std::divides());
    case Op::power: return each([](double x, double y) { return std::pow(x, y); });
    case Op::less_equal: return each([](double x, double y) { return x <= y ? 1.0 : 0.0; });
    case Op::less: return each([](double x, double y) { return x < y ? 1.0 : 0.0; });
    case Op::greater_equal: return each([](double x, double y) { return x >= y ? 1.0 : 0.0; });
    case Op::greater: return each([](double x, double y) { return x > y ? 1.0 : 0.0; });
    case Op::equal: return each([](double x, double y) { return x == y ? 1.0 : 0.0; });
    case Op::not_equal: return each([](double x, double y) { return x != y ? 1.0 : 0.0; });
    case Op::abs: return each([](double x, double) { return std::abs(x); });
    case Op::sqrt: return each([](double x, double) { return std::sqrt(x); });
    case Op::exp: return each([](double x, double) { return std::exp(x); });
    case Op::log: return each([](double x, double) { return std::log(x); });
    // A NaN on either side stays, so that the record reports it.
    case Op::min: return each([](double x, double y) { return std::isnan(y) ? y : std::min(x, y); });
    case Op::max: return each([](double x, double y) { return std::isnan(y) ? y : std::max(x, y); });
    case Op::where:
      for (int i = 0; i < points; ++i) {
        const double yes = b[i];
        const double no = c[i];
        out[i] = a[i] == missing ? missing : a[i] != 0 ? yes : no;
      }
      return;
    default: std::copy_n(a.begin(), points, out);
  }
  // clang-format on
}

// Sums and integrals. The result covers the least that any layer does which counts in it.
LANDIO_VECTORISED void fold_layers(const Term& term, const std::array<TilePlanes, 3>& arguments,
                                   const TilePlanes& result, int points) {
  const auto& [layers, top, bottom] = arguments;
  Tile& sum = *result.values;
  Tile thickness;
  std::fill_n(thickness.begin(), points, 1);
  std::fill_n(sum.begin(), points, missing);
  if (result.cover != nullptr) std::fill_n(result.cover->begin(), points, 0);
  for (std::int64_t k = 0; k < layers.count; ++k) {
    if (term.op == Op::integral) {
      const double upper = std::min(term.edges[k], term.edges[k + 1]);
      const double lower = std::max(term.edges[k], term.edges[k + 1]);
      for (int i = 0; i < points; ++i) {
        const double to = (*bottom.values)[i];
        const double overlap = std::min(to, lower) - std::max((*top.values)[i], upper);
        thickness[i] = to == missing ? 0 : overlap;
      }
    }
    const Tile& x = layers.values[k];
    const auto counts = [&](int i) { return (x[i] != missing) & (thickness[i] > 0); };
    for (int i = 0; result.cover != nullptr && i < points; ++i) {
      double& cover = (*result.cover)[i];
      const double own = layers.cover[k][i];
      if (counts(i)) cover = sum[i] == missing ? own : std::min(cover, own);
    }
    for (int i = 0; i < points; ++i) {
      const double more = (sum[i] == missing ? 0 : sum[i]) + x[i] * thickness[i];
      sum[i] = counts(i) ? more : sum[i];
    }
  }
}

}  // namespace

void compute(const Term& term, const std::array<TilePlanes, 3>& arguments, const TilePlanes& result,
             int points) {
  const auto& [a, b, c] = arguments;
  const bool folds = term.op == Op::sum || term.op == Op::integral;
  if (folds) fold_layers(term, arguments, result, points);
  for (std::int64_t plane = 0; plane < result.count; ++plane) {
    const std::int64_t k = plane + term.first_layer;
    if (!folds) {
      combine(term.op, a.values[a.at(k)], b.values[b.at(k)], c.values[c.at(k)],
              result.values[plane].data(), points);
    }
    if (result.cover == nullptr || term.op == Op::sum) continue;
    const Tile& first = folds ? *result.cover : a.cover[a.at(k)];
    for (int i = 0; i < points; ++i) {
      result.cover[plane][i] = std::min({first[i], b.cover[b.at(k)][i], c.cover[c.at(k)][i]});
    }
  }
}

}  // namespace landio
