#include "history/reduce/exact_sums.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <random>

namespace landio {
namespace {

double exact_sum(const std::vector<double>& terms, std::size_t at_a_time) {
  ExactSums sums(1);
  for (std::size_t at = 0; at < terms.size(); at += at_a_time) {
    sums.add(0, std::span(terms).subspan(at, std::min(at_a_time, terms.size() - at)));
  }
  return sums.take(0).value_or(-1);
}

TEST(ExactSums, NoOrderOrGroupingChangesABit) {
  for (unsigned seed = 0; seed < 300; ++seed) {
    std::mt19937 random(seed);
    const int least = static_cast<int>(random() % 1900) - 1074;
    const unsigned spread = 1 + random() % 150;
    std::vector<double> terms(200);
    long double plain = 0;
    long double size = 0;
    for (double& term : terms) {
      const int exponent = least + static_cast<int>(random() % spread);
      plain += term = std::ldexp(std::uniform_real_distribution(-1.0, 1.0)(random), exponent);
      size += std::abs(term);
    }
    const double sum = exact_sum(terms, terms.size());
    ASSERT_LE(std::abs(sum - plain), 1e-15 * size) << seed;
    std::shuffle(terms.begin(), terms.end(), random);
    ASSERT_EQ(exact_sum(terms, 1), sum) << seed;
    ASSERT_EQ(exact_sum(terms, 7), sum) << seed;
  }
}

TEST(ExactSums, KeepWhatDoublesLoseAndPassOnInfinities) {
  constexpr double infinity = std::numeric_limits<double>::infinity();
  constexpr double most = std::numeric_limits<double>::max();
  EXPECT_EQ(exact_sum({0x1p70, 1, -0x1p70}, 1), 1);
  EXPECT_EQ(exact_sum({most, most, -most}, 2), most);
  EXPECT_EQ(exact_sum({0}, 1), 0);
  EXPECT_EQ(exact_sum({}, 1), -1);
  EXPECT_EQ(exact_sum({1, -infinity}, 2), -infinity);
  EXPECT_TRUE(std::isnan(exact_sum({infinity, 1, -infinity}, 1)));
  EXPECT_TRUE(std::isnan(exact_sum({1, std::nan("")}, 2)));
}

}  // namespace
}  // namespace landio
