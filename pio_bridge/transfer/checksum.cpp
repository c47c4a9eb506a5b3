#include "pio_bridge/transfer/checksum.hpp"

#include <bit>
#include <cstring>

#include "core/vectorised.hpp"

namespace landio {
namespace {

static_assert(std::endian::native == std::endian::little, "checksums assume little-endian values");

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

}  // namespace

std::uint64_t checksum_of(const void* values, ValueType type, std::int64_t first,
                          std::int64_t count) {
  return with_word_of(size_of(type), [&](auto zero) {
    return sum_of_hashes<decltype(zero)>(static_cast<const char*>(values), first, count);
  });
}

}  // namespace landio
