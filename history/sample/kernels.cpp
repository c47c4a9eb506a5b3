#include "history/sample/kernels.hpp"

#include <cstring>

namespace landio {
namespace {

using Doubles2 [[gnu::vector_size(16)]] = double;
using Doubles4 [[gnu::vector_size(32)]] = double;

enum class Scale { none, with_weight, first };

// Everything here is inlined into one function per instruction set, and compiled for it there.
// A vector's lanes hold one child's values in several planes.
template <class Vector, Scale scaling>
struct Means {
  static constexpr int lanes = sizeof(Vector) / sizeof(double);
  static constexpr int vectors = block_planes / lanes;

  std::array<Vector, vectors> sum;
  std::array<Vector, vectors> total;

  // Vector by vector, since a plain copy would go through memory in halves.
  [[gnu::always_inline]] void assign(const Means& other) {
#pragma GCC unroll 4
    for (int v = 0; v < vectors; ++v) {
      sum[v] = other.sum[v];
      total[v] = other.total[v];
    }
  }

  [[gnu::always_inline]] void add(int v, const Vector& x, double factor, double weight) {
    const Vector zero{};
    const auto valid = x != missing;
    // A missing value is finite, so with a weight of 0 it adds nothing.
    const Vector share = valid ? weight - zero : zero;
    const Vector term = x * (scaling == Scale::none ? share : valid ? factor - zero : zero);
    sum[v] += scaling == Scale::first ? term * share : term;
    total[v] += share;
  }

  [[gnu::always_inline]] void add_one(const PlaneBlock& planes, std::ptrdiff_t offset,
                                      double factor, double weight) {
#pragma GCC unroll 4
    for (int v = 0; v < vectors; ++v) {
      const auto at = [&](int lane) {
        return *reinterpret_cast<const double*>(planes.data[v * lanes + lane] + offset);
      };
      Vector x{at(0), at(1)};
      if constexpr (lanes == 4) x = Vector{at(0), at(1), at(2), at(3)};
      add(v, x, factor, weight);
    }
  }

  // Two children that are neighbours in memory take half the loads.
  [[gnu::always_inline]] void add_two(const PlaneBlock& planes, std::ptrdiff_t offset,
                                      const double* factor, const double* weight) {
#if __has_builtin(__builtin_shufflevector)
#pragma GCC unroll 4
    for (int v = 0; v < vectors; ++v) {
      const auto at = [&](int lane) {
        Doubles2 pair;
        std::memcpy(&pair, planes.data[v * lanes + lane] + offset, sizeof(pair));
        return pair;
      };
      if constexpr (lanes == 4) {
        const Vector even = __builtin_shufflevector(at(0), at(2), 0, 1, 2, 3);
        const Vector odd = __builtin_shufflevector(at(1), at(3), 0, 1, 2, 3);
        add(v, __builtin_shufflevector(even, odd, 0, 4, 2, 6), factor[0], weight[0]);
        add(v, __builtin_shufflevector(even, odd, 1, 5, 3, 7), factor[1], weight[1]);
      } else {
        add(v, __builtin_shufflevector(at(0), at(1), 0, 2), factor[0], weight[0]);
        add(v, __builtin_shufflevector(at(0), at(1), 1, 3), factor[1], weight[1]);
      }
    }
#else  // GCC 11.
    add_one(planes, offset, factor[0], weight[0]);
    add_one(planes, offset + std::ptrdiff_t{sizeof(double)}, factor[1], weight[1]);
#endif
  }

  [[gnu::always_inline]] void store(const TargetTile& tile, int target, bool with_cover) const {
#pragma GCC unroll 4
    for (int v = 0; v < vectors; ++v) {
      const auto scatter = [&](double* to, const Vector& values) {
        for (int lane = 0; lane < lanes; ++lane)
          to[std::ptrdiff_t{v * lanes + lane} * tile.points + target] = values[lane];
      };
      scatter(tile.means, total[v] != 0 ? sum[v] / total[v] : missing - Vector{});
      if (with_cover) scatter(tile.covers, total[v]);
    }
  }
};

template <class Vector, Scale scaling>
[[gnu::always_inline]] inline void average_body(const Stencil& stencil, const PlaneBlock& these,
                                                const PlaneBlock& next, const TargetTile tile) {
  const PlaneBlock planes = these;  // A copy can stay in registers.
  const Stencil::Start* start = &stencil.tiles[tile.first / tile_points];
  const double* weight = stencil.weight.data() + start->child;
  const double* factor = stencil.factors() + start->child;
  std::array<Means<Vector, scaling>, tile_points> targets;
  std::memset(targets.data(), 0, tile.points * sizeof(targets[0]));

  for (const Stencil::Stretch& stretch :
       std::span(stencil.stretches)
           .subspan(start[0].stretch, start[1].stretch - start[0].stretch)) {
    const std::ptrdiff_t ahead = stretch.ahead * planes.stride;
#pragma GCC unroll 8
    for (const char* plane : (stretch.ahead_is_in_next ? next : these).data)
      __builtin_prefetch(plane + ahead);
    Means<Vector, scaling> means;
    means.assign(targets[stretch.target]);
    std::ptrdiff_t offset = stretch.point * planes.stride;
    const double* const end = weight + stretch.count;
    if (planes.stride == sizeof(double)) {
      for (; end - weight >= 2; weight += 2, factor += 2, offset += 2 * sizeof(double))
        means.add_two(planes, offset, factor, weight);
    }
    for (; weight != end; offset += planes.stride)
      means.add_one(planes, offset, *factor++, *weight++);
    targets[stretch.target].assign(means);
  }
  for (int t = 0; t < tile.points; ++t) targets[t].store(tile, t, stencil.gives_cover);
}

template <class Vector>
[[gnu::always_inline]] inline void average_with(const Stencil& stencil, const PlaneBlock& planes,
                                                const PlaneBlock& next, const TargetTile& tile) {
  if (stencil.scaled.empty()) return average_body<Vector, Scale::none>(stencil, planes, next, tile);
  if (stencil.scale_first) return average_body<Vector, Scale::first>(stencil, planes, next, tile);
  average_body<Vector, Scale::with_weight>(stencil, planes, next, tile);
}

template <class Rule>
[[gnu::always_inline]] inline void fold(const double* __restrict samples, double* __restrict value,
                                        std::int32_t* __restrict count, const SumsTile& sums) {
  const int points = sums.points;
  for (int i = 0; i < points; ++i) {
    reductions::State state{value[i], Rule::has_squares ? sums.squares[i] : 0, count[i],
                            Rule::has_weights ? sums.sample_weights[i] : 1};
    Rule::add(state, samples[i]);
    value[i] = state.value;
    count[i] = state.count;
    if (Rule::has_squares) sums.squares[i] = state.squares;
  }
}

void average_portable(const Stencil& stencil, const PlaneBlock& planes, const PlaneBlock& next,
                      const TargetTile& tile) {
  average_with<Doubles2>(stencil, planes, next, tile);
}

[[gnu::flatten]] void accumulate_portable(Reduction::Kind kind, const double* samples,
                                          const SumsTile& sums) {
  with_reduction(kind,
                 [&](auto rule) { fold<decltype(rule)>(samples, sums.value, sums.count, sums); });
}

#ifdef __x86_64__
[[gnu::target("avx2")]] void average_avx2(const Stencil& stencil, const PlaneBlock& planes,
                                          const PlaneBlock& next, const TargetTile& tile) {
  average_with<Doubles4>(stencil, planes, next, tile);
}

[[gnu::target("avx2"), gnu::flatten]] void accumulate_avx2(Reduction::Kind kind,
                                                           const double* samples,
                                                           const SumsTile& sums) {
  accumulate_portable(kind, samples, sums);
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
