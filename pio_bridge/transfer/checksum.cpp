#include "pio_bridge/transfer/checksum.hpp"

#include <cstring>

#include "core/vectorised.hpp"

namespace landio {
namespace {

template <class Word>
LANDIO_VECTORISED std::uint64_t sum_of_hashes(const char* values, std::int64_t first,
                                              std::int64_t count) {
  // The constants are those of the SplitMix64 generator, whose mixing is one-to-one.
  constexpr std::uint64_t step = 0x9e3779b97f4a7c15;
  std::uint64_t key = static_cast<std::uint64_t>(first) * step;
  std::uint64_t sum = 0;
  for (std::int64_t i = 0; i < count; ++i) {
    Word bits = 0;
    std::memcpy(&bits, values + i * sizeof(Word), sizeof(Word));
    key += step;
    std::uint64_t x = bits ^ key;
    x = (x ^ x >> 30) * 0xbf58476d1ce4e5b9;
    x = (x ^ x >> 27) * 0x94d049bb133111eb;
    sum += x ^ x >> 31;
  }
  return sum;
}

// By their bits, since comparing a signalling NaN may trap.
template <class Word>
LANDIO_VECTORISED std::uint64_t count_with_all_of(Word exponent, const char* values,
                                                  std::int64_t count) {
  std::uint64_t found = 0;
  for (std::int64_t i = 0; i < count; ++i) {
    Word bits = 0;
    std::memcpy(&bits, values + i * sizeof(Word), sizeof(Word));
    found += (bits & exponent) == exponent ? 1 : 0;
  }
  return found;
}

}  // namespace

std::uint64_t count_not_finite(const void* values, ValueType type, std::int64_t count) {
  const auto* bytes = static_cast<const char*>(values);
  if (type == ValueType::float64)
    return count_with_all_of(std::uint64_t{0x7ff} << 52, bytes, count);
  return type == ValueType::float32 ? count_with_all_of(std::uint32_t{0xff} << 23, bytes, count)
                                    : 0;
}

std::uint64_t checksum_of(const void* values, ValueType type, std::int64_t first,
                          std::int64_t count) {
  return with_word_of(size_of(type), [&](auto zero) {
    return sum_of_hashes<decltype(zero)>(static_cast<const char*>(values), first, count);
  });
}

}  // namespace landio
