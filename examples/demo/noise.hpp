#pragma once

#include <cstdint>
#include <limits>
#include <string_view>

// Variety that depends only on its keys, so that no layout or restart changes it.
namespace demo {

inline std::uint64_t mix(std::uint64_t key, std::uint64_t salt) {
  std::uint64_t bits = key + (salt + 1) * 0x9e3779b97f4a7c15U;
  bits = (bits ^ (bits >> 30U)) * 0xbf58476d1ce4e5b9U;
  bits = (bits ^ (bits >> 27U)) * 0x94d049bb133111ebU;
  return bits ^ (bits >> 31U);
}

inline std::uint64_t key_of(std::string_view text) {
  std::uint64_t key = 0;
  for (const char letter : text) key = mix(key, static_cast<unsigned char>(letter));
  return key;
}

/// Evenly spread over [0, 1).
inline double noise(std::uint64_t key, std::uint64_t salt) {
  return static_cast<double>(mix(key, salt) >> 11U) * 0x1p-53;
}

/// What inactive points hold: values that ruin any sum that they enter.
template <class Real>
Real garbage(std::uint64_t key) {
  using Limits = std::numeric_limits<Real>;
  if (key % 3 == 0) return Limits::signaling_NaN();
  return key % 3 == 1 ? Limits::max() : -Limits::infinity();
}

}  // namespace demo
