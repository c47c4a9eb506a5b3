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

/// Some consecutive points of one plane of a field's Sums.
struct SumsTile {
  double* value = nullptr;
  double* squares = nullptr;
  std::int32_t* count = nullptr;
  const std::int32_t* sample_weights = nullptr;  ///< For local time only.
  int points = 0;
};

struct Kernels {
  /// Gives the first `points` targets of a tile, in each plane, their weighted mean, or `missing`.
  /// If the stencil `gives_cover`, block_planes more tiles get the sums of the weights.
  void (*average)(const Stencil& stencil, const PlaneBlock& planes, std::size_t tile, int points,
                  Tile* out);
  /// Adds the samples that are not `missing`.
  void (*accumulate)(Reduction::Kind kind, const double* samples, const SumsTile& sums);
};

Kernels portable_kernels();
/// The fastest that this processor runs.
Kernels best_kernels();

}  // namespace landio
