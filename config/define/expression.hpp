#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace landio {

inline constexpr std::size_t max_expression_bytes = 4096;
/// Of parentheses, calls, signs and powers; and of definitions that use each other.
inline constexpr int max_nesting = 64;

// clang-format off
enum class Op {
  number, name, dt,
  negate, add, subtract, multiply, divide, power,
  less_equal, less, greater_equal, greater, equal, not_equal,
  layer, layers,
  abs, sqrt, exp, log, min, max, where, if_missing, share, only, sum, integral,
  daily_mean, daily_min, daily_max, daily_sum
};
// clang-format on

struct OpInfo {
  std::string_view spelling;  ///< Restarts hold checksums of these.
  int arguments;
};
OpInfo info_of(Op op);

struct Operation {
  Op op = Op::number;
  std::size_t place = 0;  ///< In the text, from 0.
  double number = 0;
  std::string name{};
  std::int64_t first = 0;  ///< Of the layers that it selects, from 1.
  std::int64_t last = 0;
};

struct Expression {
  std::string text;
  std::vector<Operation> postfix{};  ///< Each operation follows its arguments.

  /// Throws a config error that shows the place.
  [[noreturn]] void fail_at(std::size_t place, const std::string& cause) const;
};

/// Checks the syntax, and throws a config error. Names are not looked up.
Expression parse_expression(std::string text);

}  // namespace landio
