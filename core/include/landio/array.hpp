#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <ranges>
#include <type_traits>

namespace landio {

/// What an array has one value for. `global` is state that is the same on every rank.
enum class Level { gridcell = 0, topounit = 1, landunit = 2, column = 3, pft = 4, global = 5 };

/// Logicals are true when nonzero, and are stored in files as integers 0 and 1.
enum class Type { float64 = 0, float32 = 1, int32 = 2, int64 = 3, logical8 = 4, logical32 = 5 };

/// ELM's `spval` and `ispval`: a sample that equals it is missing.
inline constexpr double missing = 1.0e36;
inline constexpr std::int32_t missing_int = -9999;

/// A handle from Recorder::add_axis. `get` also takes one that has only a size: `{.size = 5}`.
struct Axis {
  int id = -1;
  std::int64_t size = 0;
};

template <class T>
concept Element = std::is_same_v<T, double> || std::is_same_v<T, float> ||
                  (std::is_integral_v<T>&& std::is_signed_v<T> &&
                   (sizeof(T) == 4 || sizeof(T) == 8)) ||
                  std::is_same_v<T, bool>;

/// A view of the host's memory: one value per point and per position on up to two axes.
/// It converts from any contiguous container that is not a temporary.
class Array {
 public:
  struct Layers {
    Axis axis{};
    std::ptrdiff_t stride = 0;  ///< In bytes.
  };

  /// An array that was not given.
  Array() = default;

  /// `points` values that lie `stride` bytes apart.
  Array(void* data, Type type, std::int64_t points, std::ptrdiff_t stride)
      : Array(static_cast<const void*>(data), type, points, stride) {
    writable_ = true;
  }
  Array(const void* data, Type type, std::int64_t points, std::ptrdiff_t stride)
      : data_(data), type_(type), points_(points), stride_(stride), given_(true) {}

  template <class T>
  requires Element<std::remove_const_t<T>> Array(T* data, std::int64_t points,
                                                 std::ptrdiff_t stride = sizeof(T))
      : Array(data, type_of<std::remove_const_t<T>>(), points, stride) {}

  template <class Range>
  requires std::ranges::contiguous_range<Range> && std::ranges::borrowed_range<Range> &&
      Element<std::ranges::range_value_t<Range>>
      Array(Range&& values) : Array(std::ranges::data(values), std::ranges::ssize(values)) {}

  /// Adds an axis whose positions lie `stride` bytes apart. Axes keep this order in files.
  [[nodiscard]] Array along(Axis axis, std::ptrdiff_t stride) const {
    Array result = *this;
    if (axes_ < max_axes) result.layers_[static_cast<std::size_t>(axes_)] = {axis, stride};
    ++result.axes_;
    return result;
  }

  /// For logicals: what reading a restart stores for true. Some Fortran compilers need -1.
  [[nodiscard]] Array with_true_as(std::int8_t value) const {
    Array result = *this;
    result.true_value_ = value;
    return result;
  }

  [[nodiscard]] bool given() const { return given_; }
  [[nodiscard]] bool writable() const { return writable_; }
  [[nodiscard]] const void* data() const { return data_; }
  [[nodiscard]] Type type() const { return type_; }
  [[nodiscard]] std::int8_t true_value() const { return true_value_; }
  [[nodiscard]] std::int64_t points() const { return points_; }
  [[nodiscard]] std::ptrdiff_t stride() const { return stride_; }
  [[nodiscard]] int axes() const { return axes_; }
  [[nodiscard]] Layers layers(int axis) const { return layers_.at(static_cast<std::size_t>(axis)); }

 private:
  friend Array layered(const Array& values, Axis axis);
  friend Array interleaved(const Array& values, Axis axis);

  static constexpr int max_axes = 2;

  template <class T>
  static constexpr Type type_of() {
    if (std::is_floating_point_v<T>) return sizeof(T) == 8 ? Type::float64 : Type::float32;
    if (sizeof(T) == 1) return Type::logical8;
    return sizeof(T) == 8 ? Type::int64 : Type::int32;
  }

  // A length that the axis does not divide becomes -1, which the Recorder reports on all ranks.
  [[nodiscard]] Array divided_by(Axis axis) const {
    Array result = *this;
    result.points_ = axis.size > 0 && points_ % axis.size == 0 ? points_ / axis.size : -1;
    return result;
  }

  const void* data_ = nullptr;
  Type type_ = Type::float64;
  std::int64_t points_ = 0;
  std::ptrdiff_t stride_ = 0;
  std::array<Layers, max_axes> layers_{};
  int axes_ = 0;
  bool given_ = false;
  bool writable_ = false;
  std::int8_t true_value_ = 1;
};

/// Reads `values` as `[layer][point]`, which is Fortran's `(point, layer)`.
/// `layered(layered(v, a), b)` reads it as `[a][b][point]`.
inline Array layered(const Array& values, Axis axis) {
  const Array points = values.divided_by(axis);
  return points.along(axis, points.points_ * points.stride_);
}

/// Reads `values` as `[point][layer]`.
/// `interleaved(interleaved(v, a), b)` reads it as `[point][b][a]`; files list `a` before `b`.
inline Array interleaved(const Array& values, Axis axis) {
  Array points = values.divided_by(axis);
  points.stride_ *= axis.size;
  return points.along(axis, values.stride_);
}

/// Reads bytes, such as a `std::vector<char>`, as logicals.
template <std::ranges::contiguous_range Range>
requires std::ranges::borrowed_range<Range> Array logicals(Range&& bytes) {
  static_assert(sizeof(std::ranges::range_value_t<Range>) == 1);
  return {std::ranges::data(bytes), Type::logical8, std::ranges::ssize(bytes), 1};
}

/// One value, for global state.
template <class T>
requires Element<std::remove_const_t<T>> Array scalar(T& value) {
  return {&value, 1};
}

}  // namespace landio
