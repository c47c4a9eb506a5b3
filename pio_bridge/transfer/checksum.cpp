#include "pio_bridge/transfer/checksum.hpp"

#include <array>
#include <cstring>

#include "core/vectorised.hpp"

namespace landio {
namespace {

// The constants are those of the SplitMix64 generator, whose mixing is one-to-one. The factors are
// arguments, because GCC would replace a vector's multiplication by a constant with slower shifts.
using Factors = std::array<std::uint64_t, 2>;
constexpr Factors mixing_factors{0xbf58476d1ce4e5b9, 0x94d049bb133111eb};
constexpr std::uint64_t key_step = 0x9e3779b97f4a7c15;

template <class Word>
[[gnu::always_inline]] inline std::uint64_t sum_of_hashes(const char* values, std::uint64_t key,
                                                          std::int64_t count, Factors factors) {
  std::uint64_t sum = 0;
  for (std::int64_t i = 0; i < count; ++i) {
    Word bits = 0;
    std::memcpy(&bits, values + i * sizeof(Word), sizeof(Word));
    key += key_step;
    std::uint64_t x = bits ^ key;
    x = (x ^ x >> 30) * factors[0];
    x = (x ^ x >> 27) * factors[1];
    sum += x ^ x >> 31;
  }
  return sum;
}

template <class Word>
LANDIO_VECTORISED std::uint64_t sum_anywhere(const char* values, std::uint64_t key,
                                             std::int64_t count, Factors factors) {
  return sum_of_hashes<Word>(values, key, count, factors);
}

#ifdef __x86_64__
// Only these processors multiply vectors of 64 bits, which is four times as fast.
template <class Word>
[[gnu::target("avx512f,avx512dq")]] std::uint64_t sum_by_avx512(const char* values,
                                                                std::uint64_t key,
                                                                std::int64_t count) {
  return sum_of_hashes<Word>(values, key, count, mixing_factors);
}
#endif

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
  const auto* bytes = static_cast<const char*>(values);
  const std::uint64_t key = static_cast<std::uint64_t>(first) * key_step;
  return with_word_of(size_of(type), [&]<class Word>(Word) {
#ifdef __x86_64__
    if (__builtin_cpu_supports("avx512dq")) return sum_by_avx512<Word>(bytes, key, count);
#endif
    return sum_anywhere<Word>(bytes, key, count, mixing_factors);
  });
}

}  // namespace landio
