#include "landio/array.hpp"

#include <gtest/gtest.h>

#include <numeric>
#include <span>
#include <vector>

namespace landio::test {
namespace {

static_assert(std::is_convertible_v<std::vector<double>&, Array>);
static_assert(std::is_convertible_v<std::span<const float>, Array>);
static_assert(!std::is_convertible_v<std::vector<double>, Array>, "a temporary would dangle");
static_assert(!std::is_convertible_v<std::vector<short>&, Array>);

std::vector<double> counting(std::size_t size) {
  std::vector<double> values(size);
  std::iota(values.begin(), values.end(), 0.0);
  return values;
}

double element(const Array& array, int point, int first = 0, int second = 0) {
  const auto offset =
      point * array.stride() + first * array.layers(0).stride + second * array.layers(1).stride;
  return static_cast<const double*>(array.data())[offset / std::ptrdiff_t{sizeof(double)}];
}

TEST(Array, TakesItsTypeAndLengthFromTheContainer) {
  std::vector<float> floats(3);
  const std::vector<std::int64_t> longs(2);
  bool flag = false;
  int count = 0;
  EXPECT_EQ(Array(floats).type(), Type::float32);
  EXPECT_EQ(Array(floats).points(), 3);
  EXPECT_TRUE(Array(floats).writable());
  EXPECT_EQ(Array(longs).type(), Type::int64);
  EXPECT_FALSE(Array(longs).writable());
  EXPECT_EQ(scalar(flag).type(), Type::logical8);
  std::vector<std::uint8_t> bytes(3);
  static_assert(!std::is_convertible_v<decltype(bytes)&, Array>, "codes would be saved as 0 or 1");
  EXPECT_EQ(logicals(bytes).type(), Type::logical8);
  EXPECT_TRUE(logicals(bytes).writable());
  EXPECT_EQ(scalar(count).type(), Type::int32);
}

TEST(Array, AnEmptyContainerIsStillGiven) {
  std::vector<double> none;
  EXPECT_TRUE(Array(none).given());
  EXPECT_FALSE(Array().given());
  EXPECT_EQ(layered(none, {0, 5}).points(), 0);
}

TEST(Array, ReadsEitherIndexOrder) {
  const auto values = counting(12);
  const Axis axis{0, 3};
  EXPECT_EQ(layered(values, axis).points(), 4);
  EXPECT_EQ(element(layered(values, axis), 1, 2), 2 * 4 + 1);
  EXPECT_EQ(interleaved(values, axis).points(), 4);
  EXPECT_EQ(element(interleaved(values, axis), 1, 2), 1 * 3 + 2);
}

TEST(Array, NestsTwoAxes) {
  const auto values = counting(30);
  const Axis a{0, 2};
  const Axis b{1, 3};
  EXPECT_EQ(element(layered(layered(values, a), b), 4, 1, 2), (1 * 3 + 2) * 5 + 4);
  EXPECT_EQ(element(layered(layered(values, a), b), 3, 0, 1), (0 * 3 + 1) * 5 + 3);
  EXPECT_EQ(element(interleaved(interleaved(values, a), b), 3, 0, 1), (3 * 3 + 1) * 2 + 0);
}

TEST(Array, KeepsAStrideUnderAnAxis) {
  const auto values = counting(12);
  const Array every_other(values.data(), 6, 2 * sizeof(double));
  EXPECT_EQ(element(layered(every_other, {0, 2}), 2, 1), 10);
}

TEST(Array, MarksALengthThatTheAxisDoesNotDivide) {
  const auto values = counting(7);
  EXPECT_EQ(layered(values, {0, 3}).points(), -1);
  EXPECT_EQ(interleaved(values, {0, 0}).points(), -1);
}

}  // namespace
}  // namespace landio::test
