#pragma once

#include <cstdint>
#include <string>
#include <type_traits>

#include "landio/array.hpp"

namespace landio {

/// The element types inside landio: NetCDF's, with its numbers. The host's `Type` stays with its
/// Array. `string` is NetCDF-4's, which landio never writes.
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

template <class T>
constexpr ValueType value_type_of() {
  using enum ValueType;
  if (std::is_same_v<T, char>) return text;
  if (std::is_floating_point_v<T>) return sizeof(T) == 8 ? float64 : float32;
  if (sizeof(T) == 1) return std::is_signed_v<T> ? int8 : uint8;
  if (sizeof(T) == 2) return std::is_signed_v<T> ? int16 : uint16;
  if (sizeof(T) == 4) return std::is_signed_v<T> ? int32 : uint32;
  return std::is_signed_v<T> ? int64 : uint64;
}

/// Calls `action` with a zero of that one of the C++ types that holds `type`, or else of the last.
template <class T, class... Others, class Action>
decltype(auto) with_one_of(ValueType type, const Action& action) {
  if constexpr (sizeof...(Others) > 0) {
    if (type != value_type_of<T>()) return with_one_of<Others...>(type, action);
  }
  return action(T{});
}

/// For any type that a file may have. Strings count as text.
template <class Action>
decltype(auto) with_value_type(ValueType type, const Action& action) {
  return with_one_of<double, float, std::int32_t, std::int64_t, std::int8_t, std::int16_t,
                     std::uint8_t, std::uint16_t, std::uint32_t, std::uint64_t, char>(type, action);
}

/// Calls `action` with an unsigned zero of `width` bytes.
template <class Action>
decltype(auto) with_word_of(std::int64_t width, Action&& action) {
  if (width == 8) return action(std::uint64_t{});
  if (width == 4) return action(std::uint32_t{});
  if (width == 2) return action(std::uint16_t{});
  return action(std::uint8_t{});
}

/// How a host's array is stored.
constexpr ValueType stored_type(Type type) {
  if (type == Type::float64) return ValueType::float64;
  if (type == Type::float32) return ValueType::float32;
  return type == Type::int64 ? ValueType::int64 : ValueType::int32;
}

constexpr bool is_logical(Type type) {
  return type == Type::logical8 || type == Type::logical32;
}
constexpr bool is_integer(Type type) {
  return type == Type::int32 || type == Type::int64;
}

/// For the few types that a host's array may have in memory.
template <class Action>
decltype(auto) with_element_type(Type type, const Action& action) {
  return with_one_of<double, float, std::int64_t, std::uint8_t, std::int32_t>(
      type == Type::logical8 ? ValueType::uint8 : stored_type(type), action);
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
