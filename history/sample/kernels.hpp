#pragma once

#include <array>
#include <cstdint>

#include "core/reduction.hpp"
#include "history/sample/stencil.hpp"

// The inner loops of sampling. Every instruction set gives the same bits, since lanes hold
// different fields or points and no sum is ever reordered.
namespace landio {

/// Planes averaged in one pass over the children.
inline constexpr int block_planes = 8;

using Tile = std::array<double, tile_points>;

/// The cover of values that are no mean.
inline constexpr Tile whole_cover = [] {
  Tile ones{};
  ones.fill(1);
  return ones;
}();

/// Planes of doubles with one stride.
struct PlaneBlock {
  std::array<const char*, block_planes> data{};
  std::ptrdiff_t stride = 0;
};

/// Some consecutive targets of a stencil, and room for their results as [plane][target].
struct TargetTile {
  LocalIndex first = 0;
  int points = 0;
  double* means = nullptr;
  double* covers = nullptr;  ///< The sums of the weights, if the stencil `gives_cover`.
};

/// Some consecutive values of a field's Sums.
struct SumsTile {
  double* value = nullptr;
  double* squares = nullptr;
  std::int32_t* count = nullptr;
  const std::int32_t* sample_weights = nullptr;  ///< For local time only.
  int points = 0;
};

struct Kernels {
  /// Gives each target, in each plane, its weighted mean or `missing`. `next` is only prefetched.
  void (*average)(const Stencil& stencil, const PlaneBlock& planes, const PlaneBlock& next,
                  const TargetTile& tile);
  /// Adds the samples that are not `missing`.
  void (*accumulate)(Reduction::Kind kind, const double* samples, const SumsTile& sums);
};

Kernels portable_kernels();
/// The fastest that this processor runs.
Kernels best_kernels();

}  // namespace landio
