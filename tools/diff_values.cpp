#include "tools/diff_values.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <cstring>
#include <limits>
#include <vector>

#include "core/text.hpp"
#include "pio_bridge/schema/scaling.hpp"

namespace landio {
namespace {

using Side = ComparedVariable;

constexpr std::int64_t values_per_read = 1 << 19;

// Over the places where both files have a finite number. Long doubles hold any double's square.
struct Spread {
  std::int64_t pairs = 0;
  long double squares = 0;
  long double magnitudes = 0;

  void add(long double a, long double b) {
    if (!std::isfinite(a - b)) return;
    ++pairs;
    squares += (a - b) * (a - b);
    magnitudes += std::abs(a) + std::abs(b);
  }

  [[nodiscard]] std::string line() const {
    if (squares == 0) return "";
    const long double rms = std::sqrt(squares / pairs);
    return fmt::format("\n  RMS {:g}, normalised RMS {:g}", static_cast<double>(rms),
                       static_cast<double>(rms / (magnitudes / (2 * pairs))));
  }
};

struct Differences {
  struct Example {
    std::int64_t index = 0;
    std::string values;
    std::pair<bool, double> weight{false, -1};  // Whether it is beyond the tolerance, and its size.
  };

  std::int64_t count = 0;
  std::int64_t beyond = 0;
  std::int64_t fill_in_one = 0;
  std::int64_t nan = 0;
  Spread spread;
  Example example;  // The weightiest, and of equals the first.
};

ValueType type_of(const Side& side) {
  return side.unpacked ? ValueType::float64 : side.variable.type;
}

template <class T>
std::vector<T> numbers_of(const Side& side, std::int64_t first, std::int64_t count) {
  if constexpr (std::is_same_v<T, double>) {
    if (side.unpacked) return side.file.read_doubles(side.variable, first, count);
  }
  std::vector<T> numbers(count);
  side.file.read(side.variable, first, count, numbers.data());
  return numbers;
}

// Such as "float (time=2, lat=96)".
std::string declaration(const Side& side) {
  static const std::vector<std::string> types{"byte",  "char",   "short",  "int",
                                              "float", "double", "ubyte",  "ushort",
                                              "uint",  "int64",  "uint64", "string"};
  std::vector<std::string> parts;
  parts.reserve(side.variable.dimensions.size());
  for (const auto& name : side.variable.dimensions) {
    parts.push_back(fmt::format("{}={}", name, side.file.schema().find_dimension(name)->length));
  }
  return fmt::format("{} ({})", types.at(static_cast<int>(type_of(side)) - 1), joined(parts, ", "));
}

std::string place_of(const Side& side, std::int64_t index) {
  const auto shape = side.file.schema().shape(side.variable);
  std::vector<std::string> parts(shape.size());
  for (std::size_t d = shape.size(); d-- > 0; index /= shape[d]) {
    parts[d] = fmt::format("{}={}", side.variable.dimensions[d], index % shape[d]);
  }
  return parts.empty() ? "" : fmt::format(" at ({})", joined(parts, ", "));
}

template <class T>
class FillTest {
 public:
  explicit FillTest(const Side& side) {
    const Variable& variable = side.variable;
    const Attribute* fill = variable.attributes.find("_FillValue");
    if (fill == nullptr) fill = variable.attributes.find("missing_value");
    if (side.unpacked) {
      declared_ = fill != nullptr;
      fill_ = std::numeric_limits<T>::quiet_NaN();
    } else if (fill != nullptr && fill->type == variable.type && fill->length() > 0) {
      declared_ = true;
      std::memcpy(&fill_, fill->bytes.data(), sizeof(T));
    }
  }

  bool operator()(T value) const {
    return declared_ && (value == fill_ || (std::isnan(value) && std::isnan(fill_)));
  }

 private:
  bool declared_ = false;
  T fill_{};
};

// Integers are subtracted exactly, since doubles cannot tell large ones apart.
template <class T>
double distance_between(T a, T b) {
  using Wide = std::conditional_t<std::is_integral_v<T>, std::uint64_t, double>;
  return static_cast<double>(a > b ? Wide(a) - Wide(b) : Wide(b) - Wide(a));
}

template <class T>
std::string shown(T value, bool fill) {
  return fill ? "fill" : fmt::format("{}", +value);
}

// Integers are dates, counts and codes, so no tolerance is meant for them.
template <class T>
bool are_close(T a, T b, const Tolerance& tolerance) {
  if (std::isnan(a) && std::isnan(b)) return true;
  const double size = distance_between(a, b);
  const double larger =
      std::max(std::abs(static_cast<double>(a)), std::abs(static_cast<double>(b)));
  return std::is_floating_point_v<T> && std::isfinite(size) &&
         size <= tolerance.absolute + tolerance.relative * larger;
}

template <class T>
void compare_numbers(const Side& a, const Side& b, std::int64_t first, std::int64_t count,
                     const std::optional<Tolerance>& tolerance, Differences& found) {
  const auto left = numbers_of<T>(a, first, count);
  const auto right = numbers_of<T>(b, first, count);
  const FillTest<T> left_fill(a);
  const FillTest<T> right_fill(b);
  const bool is_text = a.variable.type == ValueType::text;
  Spread spread = found.spread;
  for (std::int64_t i = 0; i < count; ++i) {
    const bool fill_a = left_fill(left[i]);
    const bool fill_b = right_fill(right[i]);
    const bool numbers = !fill_a && !fill_b && !is_text;
    if (numbers) spread.add(left[i], right[i]);
    // NOLINTNEXTLINE(bugprone-suspicious-memory-comparison): NaNs and signed zeros count by bits.
    if (fill_a == fill_b && std::memcmp(&left[i], &right[i], sizeof(T)) == 0) continue;
    const double size = numbers ? distance_between(left[i], right[i]) : 0;
    const bool is_close =
        tolerance && (numbers ? are_close(left[i], right[i], *tolerance) : fill_a && fill_b);
    ++found.count;
    found.beyond += is_close ? 0 : 1;
    found.fill_in_one += fill_a != fill_b ? 1 : 0;
    found.nan += std::isnan(size) ? 1 : 0;
    const std::pair weight{!is_close, std::isnan(size) ? 0 : size};
    if (weight <= found.example.weight) continue;
    found.example = {first + i, shown(left[i], fill_a) + " and " + shown(right[i], fill_b), weight};
  }
  found.spread = spread;
}

void compare_strings(const Side& a, const Side& b, std::int64_t first, std::int64_t count,
                     Differences& found) {
  const auto left = a.file.read_strings(a.variable, first, count);
  const auto right = b.file.read_strings(b.variable, first, count);
  for (std::int64_t i = 0; i < count; ++i) {
    if (left[i] != right[i] && ++found.count == 1) found.example.index = first + i;
  }
  found.beyond = found.count;
}

}  // namespace

Difference compare_values(ComparedVariable a, ComparedVariable b,
                          const std::optional<Tolerance>& tolerance,
                          const std::function<void(std::int64_t)>& on_read) {
  a.unpacked = b.unpacked = Scaling(a.variable).is_packed() || Scaling(b.variable).is_packed();
  if (declaration(a) != declaration(b)) {
    return {Likeness::different,
            fmt::format("{} in one file, {} in the other", declaration(a), declaration(b))};
  }
  const ValueType type = type_of(a);
  const std::int64_t values = a.file.schema().values(a.variable);
  Differences found;
  for (std::int64_t first = 0; first < values; first += values_per_read) {
    const std::int64_t count = std::min(values_per_read, values - first);
    if (type == ValueType::string) {
      compare_strings(a, b, first, count, found);
    } else {
      with_value_type(type, [&](auto zero) {
        compare_numbers<decltype(zero)>(a, b, first, count, tolerance, found);
      });
    }
    on_read(count);
  }
  if (found.count == 0) return {};

  std::string text = fmt::format("{} of {} values differ", found.count, values);
  if (tolerance) text += fmt::format(", {} beyond the tolerance", found.beyond);
  if (found.fill_in_one > 0) text += fmt::format(", {} fill in one file only", found.fill_in_one);
  if (found.nan > 0) text += fmt::format(", {} NaN", found.nan);
  const double largest = found.example.weight.second;
  text += largest > 0 ? fmt::format("; largest difference {:g}", largest) : "; first";
  text += place_of(a, found.example.index);
  if (type != ValueType::text && type != ValueType::string) text += ": " + found.example.values;
  return {found.beyond > 0 ? Likeness::different : Likeness::close, text + found.spread.line()};
}

}  // namespace landio
