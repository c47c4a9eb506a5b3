#include "history/kernels.hpp"

#include <gtest/gtest.h>

#include <bit>
#include <random>
#include <vector>

#include "core/views.hpp"
#include "history/field_source.hpp"

namespace landio {
namespace {

constexpr int children = 3000;

std::vector<double> random_values(std::mt19937& random, std::size_t count) {
  std::vector<double> values(count);
  for (double& value : values) {
    value = random() % 5 == 0 ? missing : std::uniform_real_distribution(-1e3, 1e3)(random);
  }
  return values;
}

// Runs of neighbours of every length, with gaps, scattered over the targets.
Stencil random_stencil(std::mt19937& random) {
  std::vector<Stencil::Child> counted;
  LocalIndex target = 0;
  for (LocalIndex point = 0; point < children; ++point) {
    if (random() % 4 == 0) target = static_cast<LocalIndex>(random() % tile_points);
    if (random() % 8 == 0) continue;
    counted.push_back({point, target, std::uniform_real_distribution(0.01, 0.1)(random)});
  }
  Stencil stencil;
  stencil.assign(counted, tile_points);
  for (const double weight : stencil.weight)
    stencil.scaled.push_back(weight * static_cast<double>(1 + random() % 3));
  return stencil;
}

auto bits_of(const Tile& tile) {
  return std::bit_cast<std::array<std::uint64_t, tile_points>>(tile);
}

TEST(Kernels, EveryPathAveragesToTheSameBits) {
  std::mt19937 random(4);
  for (int round = 0; round < 10; ++round) {
    Stencil stencil = random_stencil(random);
    if (round % 3 == 0) stencil.scaled.clear();
    const auto values = random_values(random, std::size_t{children} * block_planes);
    const Axis axis{0, block_planes};
    const FieldSource source{round % 2 == 0 ? layered(values, axis) : interleaved(values, axis)};
    PlaneBlock block{{}, source.values.stride()};
    for (int p = 0; p < block_planes; ++p) block.data[p] = plane_of(source.values, p).data;
    for (const Kernels& kernels : {portable_kernels(), best_kernels()}) {
      std::array<Tile, block_planes> means{};
      kernels.average(stencil, block, 0, tile_points, means.data());
      for (int p = 0; p < block_planes; ++p) {
        Tile scalar{};
        average_any(source, p, stencil, 0, scalar);
        EXPECT_EQ(bits_of(means[p]), bits_of(scalar)) << "plane " << p;
      }
    }
  }
}

TEST(Kernels, EveryPathAccumulatesToTheSameBits) {
  using Kind = Reduction::Kind;
  for (const Kind kind :
       {Kind::mean, Kind::instant, Kind::maximum, Kind::minimum, Kind::deviation}) {
    const auto run = [&](const Kernels& kernels) {
      std::mt19937 random(7);
      Tile value{};
      Tile squares{};
      std::array<std::int32_t, tile_points> count{};
      for (int step = 0; step < 20; ++step) {
        // An odd length leaves a tail after the last whole vector.
        kernels.accumulate(kind, random_values(random, tile_points).data(),
                           {value.data(), squares.data(), count.data(), nullptr, tile_points - 3});
      }
      EXPECT_GT(count.front(), 0);
      EXPECT_EQ(count.back(), 0);
      return std::tuple(bits_of(value), bits_of(squares), count);
    };
    EXPECT_EQ(run(portable_kernels()), run(best_kernels()));
  }
}

}  // namespace
}  // namespace landio
