#include "history/kernels.hpp"

namespace landio {
namespace {

using Doubles2 [[gnu::vector_size(16)]] = double;
using Doubles4 [[gnu::vector_size(32)]] = double;

// The bodies are inlined into one function per instruction set, and compiled for it there.
template <class Vector>
[[gnu::always_inline]] inline void average_body(const Stencil& stencil, const PlaneBlock& planes,
                                                LocalIndex begin, int points, Tile* out) {
  constexpr int lanes = sizeof(Vector) / sizeof(double);
  constexpr int vectors = block_planes / lanes;
  const Vector zero{};
  const auto data = planes.data;
  const std::ptrdiff_t stride = planes.stride;
  const std::int64_t* first = &stencil.first[begin];
  const LocalIndex* child = stencil.child.data();
  const double* weight = stencil.weight.data();
  const double* factor = stencil.factors();

  for (int t = 0; t < points; ++t) {
    std::array<Vector, vectors> sum{};
    std::array<Vector, vectors> total{};
    for (std::int64_t k = first[t]; k < first[t + 1]; ++k) {
      const std::ptrdiff_t offset = child[k] * stride;
#pragma GCC unroll 4
      for (int v = 0; v < vectors; ++v) {
        const auto at = [&](int lane) {
          return *reinterpret_cast<const double*>(data[v * lanes + lane] + offset);
        };
        Vector x;
        if constexpr (lanes == 4) {
          x = Vector{at(0), at(1), at(2), at(3)};
        } else {
          x = Vector{at(0), at(1)};
        }
        const auto valid = x != missing;
        sum[v] += valid ? x * factor[k] : zero;
        total[v] += valid ? weight[k] - zero : zero;
      }
    }
#pragma GCC unroll 4
    for (int v = 0; v < vectors; ++v) {
      const Vector mean = total[v] != 0 ? sum[v] / total[v] : missing - zero;
      for (int lane = 0; lane < lanes; ++lane) out[v * lanes + lane][t] = mean[lane];
    }
  }
}

// `next(value, count, sample)` is a point's new value. It is computed for every point and kept
// for the valid ones, so that the loop has no branch.
template <class Next>
[[gnu::always_inline]] inline void fold(const double* __restrict samples, double* __restrict value,
                                        std::int32_t* __restrict count, int points,
                                        const Next& next) {
  for (int i = 0; i < points; ++i) {
    const bool valid = samples[i] != missing;
    const double candidate = next(value[i], count[i], samples[i]);
    value[i] = valid ? candidate : value[i];
    count[i] += valid ? 1 : 0;
  }
}

// Welford's update, which loses nothing to a large mean.
void add_to_deviation(const double* samples, const SumsTile& sums) {
  for (int i = 0; i < sums.points; ++i) {
    if (samples[i] == missing) continue;
    const double change = samples[i] - sums.value[i];
    sums.value[i] += change / ++sums.count[i];
    sums.squares[i] += change * (samples[i] - sums.value[i]);
  }
}

void add_weighted(const double* samples, const SumsTile& sums) {
  for (int i = 0; i < sums.points; ++i) {
    if (samples[i] == missing || sums.sample_weights[i] <= 0) continue;
    sums.value[i] += samples[i] * sums.sample_weights[i];
    sums.count[i] += sums.sample_weights[i];
  }
}

[[gnu::always_inline]] inline void accumulate_body(Reduction::Kind kind, const double* samples,
                                                   const SumsTile& sums) {
  using Kind = Reduction::Kind;
  double* value = sums.value;
  std::int32_t* count = sums.count;
  // Once an extreme is NaN it stays NaN, so that the record reports it.
  switch (kind) {
    case Kind::mean:
    case Kind::sum:
      return fold(samples, value, count, sums.points,
                  [](double v, int, double x) { return v + x; });
    case Kind::instant:
      return fold(samples, value, count, sums.points, [](double, int, double x) { return x; });
    case Kind::maximum:
      return fold(samples, value, count, sums.points, [](double v, int n, double x) {
        return (n == 0) | (x > v) | __builtin_isnan(x) ? x : v;
      });
    case Kind::minimum:
      return fold(samples, value, count, sums.points, [](double v, int n, double x) {
        return (n == 0) | (x < v) | __builtin_isnan(x) ? x : v;
      });
    case Kind::deviation:
      return add_to_deviation(samples, sums);
    case Kind::local_time:
      return add_weighted(samples, sums);
  }
}

void average_portable(const Stencil& stencil, const PlaneBlock& planes, LocalIndex begin,
                      int points, Tile* out) {
  average_body<Doubles2>(stencil, planes, begin, points, out);
}

void accumulate_portable(Reduction::Kind kind, const double* samples, const SumsTile& sums) {
  accumulate_body(kind, samples, sums);
}

#ifdef __x86_64__
[[gnu::target("avx2")]] void average_avx2(const Stencil& stencil, const PlaneBlock& planes,
                                          LocalIndex begin, int points, Tile* out) {
  average_body<Doubles4>(stencil, planes, begin, points, out);
}

[[gnu::target("avx2")]] void accumulate_avx2(Reduction::Kind kind, const double* samples,
                                             const SumsTile& sums) {
  accumulate_body(kind, samples, sums);
}
#endif

}  // namespace

Kernels portable_kernels() {
  return {average_portable, accumulate_portable};
}

Kernels best_kernels() {
#ifdef __x86_64__
  if (__builtin_cpu_supports("avx2")) return {average_avx2, accumulate_avx2};
#endif
  return portable_kernels();
}

}  // namespace landio
