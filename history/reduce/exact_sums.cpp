#include "history/reduce/exact_sums.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <limits>

#include "core/vectorised.hpp"

namespace landio {
namespace {

constexpr int digit_bits = 36;
constexpr int digit_count = 3;
constexpr int words = digit_count + 1;
constexpr std::int64_t deepest =
    28;  // 2 to the power of any digit's place is then a normal double.
constexpr std::int64_t never_added_to = deepest + 1;
constexpr std::int64_t one_positive = 1;
constexpr std::int64_t one_negative = std::int64_t{1} << 32;
constexpr int exponent_bias = 1023;
constexpr int nonfinite_exponent = 2047;

LANDIO_VECTORISED int largest_exponent(std::span<const double> terms) {
  std::int32_t largest = 0;
  for (const double x : terms) {
    const auto exponent = static_cast<std::int32_t>(std::bit_cast<std::uint64_t>(x) >> 52) & 2047;
    largest = std::max(largest, exponent);
  }
  return largest;
}

// Adding 1.5 * 2^52 rounds to a whole number, and leaves that in the low bits of the result.
LANDIO_VECTORISED void add_digits(std::span<const double> terms, double scale, std::int64_t* sums) {
  constexpr std::array<double, digit_count> rounders{0x1.8p52, 0x1.8p16, 0x1.8p-20};
  std::array<std::int64_t, digit_count> digits{};
  for (const double term : terms) {
    double rest = term * scale;
#pragma GCC unroll 3
    for (int d = 0; d < digit_count; ++d) {
      const double rounded = rest + rounders[d];
      digits[d] += std::bit_cast<std::int64_t>(rounded) - std::bit_cast<std::int64_t>(rounders[d]);
      rest -= rounded - rounders[d];
    }
  }
  for (int d = 0; d < digit_count; ++d) sums[d] += digits[d];
}

double power_of_digit(std::int64_t place) {
  return std::bit_cast<double>((exponent_bias + place * digit_bits) << 52);
}

}  // namespace

ExactSums::ExactSums(std::size_t count)
    : depths_(count, never_added_to), least_depths_(count), digits_(count * words) {}

void ExactSums::raise(std::size_t sum, std::int64_t depth) {
  const std::int64_t shift = depths_[sum] - depth;
  if (shift <= 0) return;
  std::int64_t* digits = &digits_[sum * words];
  for (int d = digit_count - 1; d >= 0; --d) digits[d] = d >= shift ? digits[d - shift] : 0;
  depths_[sum] = depth;
}

void ExactSums::add(std::size_t sum, std::span<const double> terms) {
  const int exponent = largest_exponent(terms);
  if (exponent == nonfinite_exponent) {
    raise(sum, deepest);
    constexpr double most = std::numeric_limits<double>::max();
    for (const double x : terms) {
      digits_[sum * words + digit_count] +=
          (x <= most ? 0 : one_positive) + (x >= -most ? 0 : one_negative);
    }
    return;
  }
  // All terms are below half a unit of the place before this, so their digits there are 0.
  const std::int64_t place = (exponent - exponent_bias + 1 + deepest * digit_bits) / digit_bits;
  raise(sum, deepest - std::max<std::int64_t>(place, 0));
  add_digits(terms, power_of_digit(depths_[sum]), &digits_[sum * words]);
}

void ExactSums::add_over_ranks(const Communicator& comm, std::size_t count) {
  std::copy_n(depths_.begin(), count, least_depths_.begin());
  comm.minimum(std::span(least_depths_).first(count));
  for (std::size_t sum = 0; sum < count; ++sum) raise(sum, least_depths_[sum]);
  comm.sum(std::span(digits_).first(count * words));
}

std::optional<double> ExactSums::take(std::size_t sum) {
  const std::int64_t depth = std::exchange(depths_[sum], never_added_to);
  const auto word = [&](int w) { return std::exchange(digits_[sum * words + w], 0); };
  if (depth == never_added_to) return std::nullopt;
  double total = 0;
  for (int d = 0; d < digit_count; ++d) total += static_cast<double>(word(d)) * power_of_digit(-d);
  const std::int64_t infinities = word(digit_count);
  if (infinities == 0) return total * power_of_digit(-depth);
  constexpr double infinity = std::numeric_limits<double>::infinity();
  return (infinities % one_negative > 0 ? infinity : 0) -
         (infinities >= one_negative ? infinity : 0);
}

}  // namespace landio
