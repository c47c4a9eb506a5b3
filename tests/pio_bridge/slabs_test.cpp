#include "pio_bridge/serial/slabs.hpp"

#include <gtest/gtest.h>

#include <numeric>

namespace landio::test {
namespace {

using Indices = std::vector<std::int64_t>;

// The flat index of each value of the slabs, in the order in which NetCDF takes them.
Indices flattened(const Indices& shape, const std::vector<Slab>& slabs) {
  Indices all;
  for (const auto& slab : slabs) {
    Indices flat{0};
    for (std::size_t d = 0; d < shape.size(); ++d) {
      EXPECT_GT(slab.count.at(d), 0);
      EXPECT_TRUE(d == 0 || slab.start[d] + slab.count[d] <= shape[d]);
      Indices deeper;
      for (const auto outer : flat) {
        for (int i = 0; i < slab.count[d]; ++i) {
          deeper.push_back(outer * shape[d] + slab.start[d] + i);
        }
      }
      flat = deeper;
    }
    EXPECT_EQ(slab.values, std::ssize(flat));
    all.insert(all.end(), flat.begin(), flat.end());
  }
  return all;
}

void expect_cover(const Indices& shape, std::int64_t first, std::int64_t count) {
  Indices expected(count);
  std::iota(expected.begin(), expected.end(), first);
  const auto slabs = slabs_of(shape, first, count);
  EXPECT_EQ(flattened(shape, slabs), expected) << first << " + " << count;
  EXPECT_LT(slabs.size(), 2 * shape.size());
}

TEST(Slabs, CoverEveryRangeInFileOrderWithFewBoxes) {
  for (const Indices& shape : {Indices{24}, Indices{4, 6}, Indices{2, 3, 4}, Indices{2, 1, 4, 3}}) {
    for (int first = 0; first < 24; ++first) {
      for (int count = 0; first + count <= 24; ++count) expect_cover(shape, first, count);
    }
  }
}

TEST(Slabs, ReachRecordsNotYetWritten) {
  expect_cover({0, 3, 4}, 61, 20);
}

TEST(Slabs, CountPast32Bits) {
  expect_cover({70'000, 70'000}, (1LL << 31) - 3, 6);
  expect_cover({70'000, 70'000}, 65'000LL * 70'000 - 3, 6);
}

TEST(Slabs, AScalarIsOneBoxWithoutDimensions) {
  const auto slabs = slabs_of({}, 0, 1);
  ASSERT_EQ(slabs.size(), 1U);
  EXPECT_TRUE(slabs[0].start.empty());
  EXPECT_EQ(slabs[0].values, 1);
}

}  // namespace
}  // namespace landio::test
