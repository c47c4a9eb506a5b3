#include "history/reduce/sums.hpp"

#include <bit>
#include <cmath>
#include <limits>

#include "core/vectorised.hpp"

namespace landio {
namespace {

// `index(i)` is where the i-th value is kept. The loops have no branches, so they vectorise.
template <class T, class Index>
LANDIO_VECTORISED void finish(const Sums& sums, std::int64_t plane, std::int64_t n,
                              const Index& index, T* out) {
  const double* value = sums.value.data() + plane * sums.points;
  const std::int32_t* count = sums.count.data() + plane * sums.points;
  if (sums.has_shares && sums.kind == Reduction::Kind::mean) {
    const double* shares = sums.shares.data() + plane * sums.points;
    for (std::int64_t i = 0; i < n; ++i) {
      const std::int64_t p = index(i);
      const auto finished = static_cast<T>(value[p] / shares[p]);
      out[i] = count[p] > 0 ? finished : missing_value<T>();
    }
    return;
  }
  with_reduction(sums.kind, [&]<class Rule>(Rule) {
    const double* squares = Rule::has_squares ? sums.squares.data() + plane * sums.points : value;
    for (std::int64_t i = 0; i < n; ++i) {
      const std::int64_t p = index(i);
      const auto finished = static_cast<T>(Rule::result({value[p], squares[p], count[p], 0}));
      out[i] = count[p] > 0 ? finished : missing_value<T>();
    }
  });
}

template <class T>
LANDIO_VECTORISED bool all_finite(const T* values, std::int64_t n) {
  int outside = 0;
  for (std::int64_t i = 0; i < n; ++i) {
    outside |= std::abs(values[i]) <= std::numeric_limits<T>::max() ? 0 : 1;
  }
  return outside == 0;
}

// To the nearest, ties to even, as CF's "bitround". A value that would become Inf stays as it is.
template <class T>
void round_bits(std::span<T> values, int keepbits) {
  using Bits = std::conditional_t<sizeof(T) == 8, std::uint64_t, std::uint32_t>;
  const int dropped = std::numeric_limits<T>::digits - 1 - keepbits;
  if (dropped <= 0) return;
  const Bits low = (Bits{1} << dropped) - 1;
  for (T& value : values) {
    const auto bits = std::bit_cast<Bits>(value);
    const T rounded = std::bit_cast<T>((bits + low / 2 + (bits >> dropped & 1)) & ~low);
    if (std::isfinite(value) && std::isfinite(rounded) && value != missing_value<T>() &&
        rounded != missing_value<T>()) {
      value = rounded;
    }
  }
}

template <class T>
void pack_as(const Finishing& how, const Sums& sums, std::int64_t plane, const PointList& list,
             T* out) {
  const std::int64_t points = std::ssize(list.points);
  const std::int64_t n = points * list.planes;
  if (list.consecutive) {
    finish(
        sums, plane, n, [first = list.points.front()](std::int64_t i) { return first + i; }, out);
  } else {
    finish(
        sums, plane, n, [points = list.points](std::int64_t i) { return points[i]; }, out);
  }
  if constexpr (std::is_floating_point_v<T>) {
    if (how.keepbits) round_bits(std::span(out, n), *how.keepbits);
    if (all_finite(out, n)) return;
    for (std::int64_t i = 0; i < n; ++i) {
      // A NaN's sign and payload depend on the order of operands, which instruction sets choose.
      if (std::isnan(out[i])) out[i] = std::numeric_limits<T>::quiet_NaN();
      if (!std::isfinite(out[i]) && how.on_nonfinite) how.on_nonfinite(list.points[i % points]);
    }
  }
}

}  // namespace

Sums::Sums(Reduction::Kind reduction, std::int64_t point_count, std::int64_t planes)
    : kind(reduction),
      points(point_count),
      value(points * planes),
      squares(with_reduction(kind, [](auto rule) { return rule.has_squares; }) ? value.size() : 0),
      count(value.size()) {}

void Sums::keep_shares(bool keeps) {
  has_shares = keeps;
  shares.resize(keeps ? value.size() : 0);
}

TapeSums new_sums(std::span<const Product> products) {
  TapeSums all;
  all.reserve(products.size());
  for (const Product& product : products) {
    Sums& sums = all.emplace_back(product.reduction.kind, product.space->points, product.planes());
    sums.keep_shares(product.keeps_shares);
    if (product.variable.type == ValueType::int64) sums.integers.resize(sums.value.size());
  }
  return all;
}

std::int64_t bytes_per_value(Reduction::Kind kind, bool has_shares) {
  const Sums one(kind, 1, 1);
  const std::int64_t last_sample = kind == Reduction::Kind::local_time ? 8 : 0;
  const std::int64_t doubles = 1 + std::ssize(one.squares) + (has_shares ? 1 : 0);
  return 8 * doubles + 4 + last_sample;
}

void Finishing::pack(const Sums& sums, std::int64_t plane, const PointList& list,
                     void* packed) const {
  // Planes that are packed whole lie end to end, and count as one.
  if (list.planes > 1 && !(list.consecutive && std::ssize(list.points) == sums.points)) {
    const std::int64_t bytes = std::ssize(list.points) * size_of(type);
    for (std::int64_t p = 0; p < list.planes; ++p)
      pack(sums, plane + p, {list.points, list.consecutive},
           static_cast<char*>(packed) + p * bytes);
    return;
  }
  if (type == ValueType::float32)
    return pack_as(*this, sums, plane, list, static_cast<float*>(packed));
  if (type == ValueType::float64)
    return pack_as(*this, sums, plane, list, static_cast<double*>(packed));
  if (type != ValueType::int64)
    return pack_as(*this, sums, plane, list, static_cast<std::int32_t*>(packed));
  auto* out = static_cast<std::int64_t*>(packed);
  for (std::int64_t p = plane; p < plane + list.planes; ++p) {
    for (const LocalIndex point : list.points) *out++ = sums.integers[p * sums.points + point];
  }
}

}  // namespace landio
