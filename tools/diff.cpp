#include "tools/diff.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <cstring>
#include <limits>
#include <vector>

#include "core/errors.hpp"
#include "core/text.hpp"
#include "pio_bridge/schema/scaling.hpp"
#include "pio_bridge/serial/serial_file.hpp"

namespace landio {
namespace {

constexpr std::int64_t values_per_read = 1 << 19;

bool is_wall_clock(const Variable& variable) {
  return variable.name == "date_written" || variable.name == "time_written";
}

// One file's side of a comparison.
struct Side {
  const SerialFile& file;
  const Variable& variable;
  bool unpacked = false;  // Read as doubles, with NaN for the fill value.
};

struct Differences {
  struct Example {
    std::int64_t index = 0;
    std::string values;
  };

  std::int64_t count = 0;
  std::int64_t fill_in_one = 0;
  std::int64_t nan = 0;
  double largest = 0;
  Example example;  // The largest difference, or the first if none has a size.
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

template <class T>
void compare_numbers(const Side& a, const Side& b, std::int64_t first, std::int64_t count,
                     Differences& found) {
  const auto left = numbers_of<T>(a, first, count);
  const auto right = numbers_of<T>(b, first, count);
  const FillTest<T> left_fill(a);
  const FillTest<T> right_fill(b);
  for (std::int64_t i = 0; i < count; ++i) {
    const bool fill_a = left_fill(left[i]);
    const bool fill_b = right_fill(right[i]);
    // NOLINTNEXTLINE(bugprone-suspicious-memory-comparison): NaNs and signed zeros count by bits.
    if (fill_a == fill_b && std::memcmp(&left[i], &right[i], sizeof(T)) == 0) continue;
    const bool numbers = !fill_a && !fill_b;
    const double size = numbers ? distance_between(left[i], right[i]) : 0;
    found.fill_in_one += fill_a != fill_b ? 1 : 0;
    found.nan += std::isnan(size) ? 1 : 0;
    const bool largest = a.variable.type != ValueType::text && size > found.largest;
    if (largest) found.largest = size;
    if (++found.count == 1 || largest) {
      found.example = {first + i, shown(left[i], fill_a) + " and " + shown(right[i], fill_b)};
    }
  }
}

void compare_strings(const Side& a, const Side& b, std::int64_t first, std::int64_t count,
                     Differences& found) {
  const auto left = a.file.read_strings(a.variable, first, count);
  const auto right = b.file.read_strings(b.variable, first, count);
  for (std::int64_t i = 0; i < count; ++i) {
    if (left[i] != right[i] && ++found.count == 1) found.example.index = first + i;
  }
}

// Empty if there is no difference.
std::string describe_difference(Side a, Side b) {
  a.unpacked = b.unpacked = Scaling(a.variable).is_packed() || Scaling(b.variable).is_packed();
  if (declaration(a) != declaration(b)) {
    return fmt::format("{} in one file, {} in the other", declaration(a), declaration(b));
  }
  const ValueType type = type_of(a);
  const std::int64_t values = a.file.schema().values(a.variable);
  Differences found;
  for (std::int64_t first = 0; first < values; first += values_per_read) {
    const std::int64_t count = std::min(values_per_read, values - first);
    if (type == ValueType::string) {
      compare_strings(a, b, first, count, found);
    } else {
      with_value_type(
          type, [&](auto zero) { compare_numbers<decltype(zero)>(a, b, first, count, found); });
    }
  }
  if (found.count == 0) return {};

  std::string text = fmt::format("{} of {} values differ", found.count, values);
  if (found.fill_in_one > 0) text += fmt::format(", {} fill in one file only", found.fill_in_one);
  if (found.nan > 0) text += fmt::format(", {} NaN", found.nan);
  text += found.largest > 0 ? fmt::format("; largest difference {:g}", found.largest) : "; first";
  text += place_of(a, found.example.index);
  if (type != ValueType::text && type != ValueType::string) text += ": " + found.example.values;
  return text;
}

}  // namespace

int diff_files(const std::string& a, const std::string& b) {
  const SerialFile left(a);
  const SerialFile right(b);
  for (const SerialFile* file : {&left, &right}) {
    if (!file->has_groups()) continue;
    fail(ErrorKind::bad_file,
         "{} has groups, which diff cannot compare; flatten it with ncks -G :", file->path());
  }
  int variables = 0;
  int different = 0;
  const auto report = [&](const Variable& variable, const std::string& difference) {
    ++variables;
    if (difference.empty()) return;
    ++different;
    fmt::print("{}: {}\n", variable.name, difference);
  };
  for (const Variable& variable : left.schema().variables()) {
    if (is_wall_clock(variable)) continue;
    const Variable* other = right.schema().find_variable(variable.name);
    report(variable, other == nullptr ? "only in " + a
                                      : describe_difference({left, variable}, {right, *other}));
  }
  for (const Variable& variable : right.schema().variables()) {
    if (!is_wall_clock(variable) && left.schema().find_variable(variable.name) == nullptr) {
      report(variable, "only in " + b);
    }
  }
  if (different == 0) {
    fmt::print("IDENTICAL: {} variables compared\n", variables);
    return 0;
  }
  fmt::print("DIFFERENT: {} of {} variables (places count from 0)\n", different, variables);
  return 1;
}

}  // namespace landio
