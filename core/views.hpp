#pragma once

#include <cmath>
#include <cstdint>
#include <limits>
#include <optional>
#include <type_traits>
#include <vector>

#include "core/value_type.hpp"

// Reading and writing the host's arrays, whatever their type and strides.
namespace landio {

/// The values of all points at one position on the axes.
struct Plane {
  const char* data = nullptr;
  std::ptrdiff_t stride = 0;

  template <class T>
  [[nodiscard]] T get(std::int64_t point) const {
    return *reinterpret_cast<const T*>(data + point * stride);
  }
  /// Only for an Array that is writable.
  template <class T>
  void set(std::int64_t point, T value) const {
    *reinterpret_cast<T*>(const_cast<char*>(data) + point * stride) = value;
  }
};

/// The product of the axes' sizes.
std::int64_t plane_count(const Array& array);
/// Planes are numbered in file order, the last axis fastest.
Plane plane_of(const Array& array, std::int64_t plane = 0);

/// The value that marks a T as missing.
template <class T>
constexpr T missing_value() {
  if constexpr (std::is_floating_point_v<T>) {
    return static_cast<T>(missing);
  } else {
    return static_cast<T>(missing_int);
  }
}

/// As an array of T holds it. Nothing if T is an integer that cannot.
template <class T>
std::optional<T> held_as(double value) {
  using Limits = std::numeric_limits<T>;
  const bool fits = value == std::trunc(value) && value >= static_cast<double>(Limits::lowest()) &&
                    value < static_cast<double>(Limits::max()) + 1;
  if (std::is_integral_v<T> && !fits) return std::nullopt;
  return static_cast<T>(value);
}

/// Converted values of an array without axes.
template <class T>
class Values {
 public:
  explicit Values(const Array& array) : plane_(plane_of(array)), type_(array.type()) {}

  T operator[](std::int64_t point) const {
    return with_element_type(
        type_, [&](auto zero) { return static_cast<T>(plane_.get<decltype(zero)>(point)); });
  }

 private:
  Plane plane_;
  Type type_;
};

template <class T>
std::vector<T> to_vector(const Array& array) {
  const Values<T> values(array);
  std::vector<T> copy;
  copy.reserve(array.points());
  for (std::int64_t point = 0; point < array.points(); ++point) copy.push_back(values[point]);
  return copy;
}

/// Whether both look at the same memory in the same way.
bool same_view(const Array& a, const Array& b);

}  // namespace landio
