#include "history/sample/kernels.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <bit>
#include <numeric>
#include <random>
#include <vector>

#include "core/views.hpp"
#include "history/sample/field_source.hpp"

// Each set of kernels against the formulas of docs/history.md, written as plain loops.
namespace landio {
namespace {

using Kind = Reduction::Kind;
using Doubles = std::vector<double>;

Doubles random_values(std::mt19937& random, std::size_t count) {
  Doubles values(count);
  for (double& value : values) {
    value = random() % 5 == 0 ? missing : std::uniform_real_distribution(-1e3, 1e3)(random);
  }
  return values;
}

auto bits_of(const Tile& tile) {
  return std::bit_cast<std::array<std::uint64_t, tile_points>>(tile);
}

enum class Scaling { none, of_the_weight, of_the_value };

// One tile's children, in stretches of neighbours of every length, with gaps, scattered over the
// targets.
struct SpatialCase {
  static constexpr int points = 3000;

  SpatialCase(std::mt19937& random, Scaling its_scaling, bool adjacent)
      : scaling(its_scaling), values(random_values(random, std::size_t{points} * block_planes)) {
    LocalIndex target = 0;
    for (LocalIndex point = 0; point < points; ++point) {
      if (random() % 4 == 0) target = static_cast<LocalIndex>(random() % tile_points);
      if (random() % 8 == 0) continue;
      children.push_back({point, target, std::uniform_real_distribution(0.01, 0.1)(random)});
      scales[point] = std::uniform_real_distribution(0.5, 3.0)(random);
    }
    stencil.assign(children, tile_points);
    for (const Stencil::Child& child : children) {
      const double scale = scales[child.point];
      if (scaling == Scaling::of_the_weight) stencil.scaled.push_back(scale * child.weight);
      if (scaling == Scaling::of_the_value) stencil.scaled.push_back(scale);
      stencil.scale_first = scaling == Scaling::of_the_value;
    }
    const Axis axis{0, block_planes};
    source.values = adjacent ? layered(values, axis) : interleaved(values, axis);
  }

  [[nodiscard]] double term(double x, double s, double w) const {
    if (scaling == Scaling::of_the_value) return (x * s) * w;
    return scaling == Scaling::of_the_weight ? x * (s * w) : x * w;
  }

  [[nodiscard]] Tile plain_means(int plane) const {
    Tile sum{};
    Tile total{};
    for (const auto [point, target, weight] : children) {
      const double x = plane_of(source.values, plane).get<double>(point);
      if (x == missing) continue;
      sum[target] += term(x, scales[point], weight);
      total[target] += weight;
    }
    for (int t = 0; t < tile_points; ++t) sum[t] = total[t] > 0 ? sum[t] / total[t] : missing;
    return sum;
  }

  Scaling scaling;
  Doubles values;
  std::vector<Stencil::Child> children;
  Doubles scales = Doubles(points);
  Stencil stencil;
  FieldSource source;
};

template <class Check>
void for_each_spatial_case(const Check& check) {
  std::mt19937 random(4);
  for (const Scaling scaling : {Scaling::none, Scaling::of_the_weight, Scaling::of_the_value}) {
    for (const bool adjacent : {true, false}) {
      SCOPED_TRACE(testing::Message()
                   << "scaling " << static_cast<int>(scaling) << ", adjacent " << adjacent);
      check(SpatialCase(random, scaling, adjacent));
    }
  }
}

// Twenty steps of one tile.
struct TemporalCase {
  // An odd length leaves a tail after the last whole vector.
  static constexpr int points = tile_points - 3;
  static constexpr int never_valid = 5;

  TemporalCase(const Kernels& kernels, Kind kind) {
    std::mt19937 random(7);
    for (int step = 0; step < 20; ++step) {
      Doubles samples = random_values(random, tile_points);
      samples[never_valid] = missing;
      std::array<std::int32_t, tile_points> seconds{};
      for (auto& weight : seconds) weight = random() % 2 == 0 ? 0 : 1 + random() % 1800;
      kernels.accumulate(kind, samples.data(),
                         {value.data(), squares.data(), count.data(), seconds.data(), points});
      for (int p = 0; p < points; ++p) {
        if (samples[p] == missing) continue;
        valid[p].push_back(samples[p]);
        weights[p].push_back(seconds[p]);
      }
    }
  }

  Tile value{};
  Tile squares{};
  std::array<std::int32_t, tile_points> count{};
  std::array<Doubles, tile_points> valid;  ///< Each point's samples that were not missing.
  std::array<Doubles, tile_points> weights;
};

double sum_of(const Doubles& x) {
  return std::accumulate(x.begin(), x.end(), 0.0);
}

// Without AVX2 both are the portable set.
class KernelSet : public testing::TestWithParam<Kernels (*)()> {
 protected:
  // `formula` maps a point's valid samples to its value.
  template <class Formula>
  static void expect_to_follow(Kind kind, const Formula& formula) {
    const TemporalCase made(GetParam()(), kind);
    for (int p = 0; p < tile_points; ++p) {
      ASSERT_EQ(made.count[p], std::ssize(made.valid[p])) << "point " << p;
      ASSERT_EQ(made.value[p], made.valid[p].empty() ? 0 : formula(made.valid[p])) << "point " << p;
    }
  }
};

INSTANTIATE_TEST_SUITE_P(Kernels, KernelSet, testing::Values(portable_kernels, best_kernels),
                         [](const auto& set) { return set.index == 0 ? "Portable" : "Best"; });

TEST_P(KernelSet, AveragesByTheFormula) {
  for_each_spatial_case([](const SpatialCase& tile) {
    PlaneBlock block{{}, tile.source.values.stride()};
    for (int p = 0; p < block_planes; ++p) block.data[p] = plane_of(tile.source.values, p).data;
    std::array<double, std::size_t{block_planes} * tile_points> flat{};
    GetParam()().average(tile.stencil, block, block, {0, tile_points, flat.data()});
    const auto means = std::bit_cast<std::array<Tile, block_planes>>(flat);
    for (int p = 0; p < block_planes; ++p) {
      ASSERT_EQ(bits_of(means[p]), bits_of(tile.plain_means(p))) << "plane " << p;
    }
  });
}

TEST(GeneralPath, AveragesByTheFormula) {
  for_each_spatial_case([](const SpatialCase& tile) {
    for (int p = 0; p < block_planes; ++p) {
      Tile means{};
      average_any(tile.source, p, tile.stencil, {0, tile_points, means.data()});
      ASSERT_EQ(bits_of(means), bits_of(tile.plain_means(p))) << "plane " << p;
    }
  });
}

TEST_P(KernelSet, AddsInOrderForMeansAndSums) {
  expect_to_follow(Kind::mean, sum_of);
  expect_to_follow(Kind::sum, sum_of);
}

TEST_P(KernelSet, KeepsTheLastSampleAndTheExtremes) {
  expect_to_follow(Kind::instant, [](const Doubles& x) { return x.back(); });
  expect_to_follow(Kind::maximum, [](const Doubles& x) { return std::ranges::max(x); });
  expect_to_follow(Kind::minimum, [](const Doubles& x) { return std::ranges::min(x); });
}

TEST_P(KernelSet, KeepsTheMeanAndTheSquaredDeviationsFromIt) {
  const TemporalCase made(GetParam()(), Kind::deviation);
  for (int p = 0; p < tile_points; ++p) {
    const Doubles& samples = made.valid[p];
    const double mean = samples.empty() ? 0 : sum_of(samples) / static_cast<double>(samples.size());
    double squares = 0;
    for (const double x : samples) squares += (x - mean) * (x - mean);
    ASSERT_EQ(made.count[p], std::ssize(samples)) << "point " << p;
    ASSERT_NEAR(made.value[p], mean, 1e-11) << "point " << p;
    ASSERT_NEAR(made.squares[p], squares, 1e-13 * squares) << "point " << p;
  }
  // The two passes above round otherwise than Welford's one, but the sets must agree exactly.
  const TemporalCase portable(portable_kernels(), Kind::deviation);
  EXPECT_EQ(bits_of(made.value), bits_of(portable.value));
  EXPECT_EQ(bits_of(made.squares), bits_of(portable.squares));
}

TEST_P(KernelSet, WeighsSamplesForLocalTime) {
  const TemporalCase made(GetParam()(), Kind::local_time);
  for (int p = 0; p < tile_points; ++p) {
    const Doubles& x = made.valid[p];
    ASSERT_EQ(made.count[p], sum_of(made.weights[p])) << "point " << p;
    ASSERT_EQ(made.value[p], std::inner_product(x.begin(), x.end(), made.weights[p].begin(), 0.0))
        << "point " << p;
  }
}

}  // namespace
}  // namespace landio
