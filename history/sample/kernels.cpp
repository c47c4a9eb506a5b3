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

  // GCC would clear `sum{}` with a string instruction, which costs as much as several children.
  [[gnu::always_inline]] Means() {
#pragma GCC unroll 4
    for (int v = 0; v < vectors; ++v) sum[v] = total[v] = Vector{};
  }

  [[gnu::always_inline]] void add(const PlaneBlock& planes, std::ptrdiff_t offset, double factor,
                                  double weight) {
#pragma GCC unroll 4
    for (int v = 0; v < vectors; ++v) {
      const auto at = [&](int lane) {
        return *reinterpret_cast<const double*>(planes.data[v * lanes + lane] + offset);
      };
      const Vector zero{};
      Vector x{at(0), at(1)};
      if constexpr (lanes == 4) x = Vector{at(0), at(1), at(2), at(3)};
      const auto valid = x != missing;
      // A missing value is finite, so with a weight of 0 it adds nothing.
      const Vector share = valid ? weight - zero : zero;
      const Vector term = x * (scaling == Scale::none ? share : valid ? factor - zero : zero);
      sum[v] += scaling == Scale::first ? term * share : term;
      total[v] += share;
    }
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
[[gnu::always_inline]] inline void average_body(const Stencil& stencil, const PlaneBlock planes,
                                                const PlaneBlock& next, const TargetTile tile) {
  const LocalIndex* start = &stencil.starts[tile.first];
  const Stencil::Term* const terms = stencil.terms.data();
  const double* const scaled = stencil.scaled.data();
  std::array<std::array<const char*, 2>, block_planes> ahead;
  std::memcpy(&ahead[0], &planes.data, sizeof(planes.data));
  std::memcpy(&ahead[block_planes / 2], &next.data, sizeof(next.data));
  for (int t = 0; t < tile.points; ++t) {
    Means<Vector, scaling> means;
    for (const Stencil::Term& term : std::span(terms + start[t], terms + start[t + 1])) {
      const double factor = scaling == Scale::none ? term.weight : scaled[&term - terms];
      means.add(planes, term.point * planes.stride, factor, term.weight);
      const std::size_t pair = term.prefetch_pair;
      const std::ptrdiff_t offset = term.prefetch_point * planes.stride;
      __builtin_prefetch(ahead[pair][0] + offset);
      __builtin_prefetch(ahead[pair][1] + offset);
    }
    means.store(tile, t, stencil.gives_cover);
  }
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
