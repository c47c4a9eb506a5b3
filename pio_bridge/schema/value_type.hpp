#pragma once

#include <cstdint>
#include <string>
#include <type_traits>

#include "landio/array.hpp"

namespace landio {

/// The types of NetCDF, with its numbers. `string` is NetCDF-4's, which landio never writes.
enum class ValueType {
  int8 = 1,
  text = 2,
  int16 = 3,
  int32 = 4,
  float32 = 5,
  float64 = 6,
  uint8 = 7,
  uint16 = 8,
  uint32 = 9,
  int64 = 10,
  uint64 = 11,
  string = 12,
};

/// Calls `action` with a zero of the C++ type that holds `type`. Strings count as text.
template <class Action>
decltype(auto) with_value_type(ValueType type, Action&& action) {
  // NOLINTBEGIN(bugprone-branch-clone): the branches differ in type.
  switch (type) {
    case ValueType::int8:
      return action(std::int8_t{});
    case ValueType::int16:
      return action(std::int16_t{});
    case ValueType::int32:
      return action(std::int32_t{});
    case ValueType::float32:
      return action(float{});
    case ValueType::float64:
      return action(double{});
    case ValueType::uint8:
      return action(std::uint8_t{});
    case ValueType::uint16:
      return action(std::uint16_t{});
    case ValueType::uint32:
      return action(std::uint32_t{});
    case ValueType::int64:
      return action(std::int64_t{});
    case ValueType::uint64:
      return action(std::uint64_t{});
    default:
      return action(char{});
  }
  // NOLINTEND(bugprone-branch-clone)
}

/// Calls `action` with an unsigned zero of `width` bytes.
template <class Action>
decltype(auto) with_word_of(std::int64_t width, Action&& action) {
  if (width == 8) return action(std::uint64_t{});
  if (width == 4) return action(std::uint32_t{});
  if (width == 2) return action(std::uint16_t{});
  return action(std::uint8_t{});
}

/// For the types that landio writes.
template <class T>
constexpr ValueType value_type_of() {
  static_assert(std::is_same_v<T, char> || (std::is_signed_v<T> && sizeof(T) >= 4));
  if (std::is_floating_point_v<T>) return sizeof(T) == 8 ? ValueType::float64 : ValueType::float32;
  if (sizeof(T) == 1) return ValueType::text;
  return sizeof(T) == 8 ? ValueType::int64 : ValueType::int32;
}

/// How a host's array is stored.
constexpr ValueType stored_type(Type type) {
  if (type == Type::float64) return ValueType::float64;
  if (type == Type::float32) return ValueType::float32;
  return type == Type::int64 ? ValueType::int64 : ValueType::int32;
}

inline std::int64_t size_of(ValueType type) {
  return with_value_type(type, [](auto zero) { return std::int64_t{sizeof(zero)}; });
}

constexpr bool is_real(ValueType type) {
  return type == ValueType::float32 || type == ValueType::float64;
}

template <class T>
std::string bytes_of(const T* values, std::size_t count) {
  return count == 0 ? std::string()
                    : std::string(reinterpret_cast<const char*>(values), count * sizeof(T));
}

template <class T>
std::string bytes_of(const T& value) {
  return bytes_of(&value, 1);
}

}  // namespace landio
