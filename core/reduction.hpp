#pragma once

#include <cmath>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "landio/array.hpp"

// All that defines a reduction in time: its flag, its names and its arithmetic.
namespace landio {

/// How samples become a record: ELM's averaging flag.
struct Reduction {
  enum class Kind { mean, instant, maximum, minimum, sum, deviation, local_time };
  Kind kind = Kind::mean;
  int local_second = 0;  ///< For local_time, the last kind: seconds after local midnight.

  friend bool operator==(const Reduction&, const Reduction&) = default;
};

inline constexpr std::string_view known_flags =
    "A, I, X, M, SUM, STD or Lsssss (in seconds: L43200 is noon)";

/// Reads one of known_flags, in either case.
std::optional<Reduction> reduction_from_flag(std::string_view flag);
std::string flag_of(const Reduction& reduction);
/// What a field's name gains when it is on a tape a second time: "_max", "_L43200".
std::string suffix_of(const Reduction& reduction);
/// The value of the `cell_methods` attribute.
std::string cell_methods_of(const Reduction& reduction);
/// The same for a daily cycle, in CF's form for a climatology.
std::string cycle_methods_of(const Reduction& reduction);

namespace reductions {

struct Spelling {
  std::string_view flag;
  std::string_view suffix;
  std::string_view method;
};

/// One point's state, which begins as zeros, and the weight of the sample at hand.
struct State {
  double value;
  double squares;
  std::int32_t count;
  std::int32_t weight;
};

// `add` takes a sample that may be `missing`. Selecting in place of branching lets loops vectorise.
// `result` need not care for a count of 0.
struct Basic {
  static constexpr bool has_squares = false;
  static constexpr bool has_weights = false;
  static double result(const State& s) { return s.value; }
  static void replace_if(bool better, State& s, double x) {
    s.value = (x != missing) & better ? x : s.value;
    s.count += x != missing ? 1 : 0;
  }
};

// A sum is never -0, so adding 0 keeps its bits. That spares masked stores, which are slow on AMD's
// processors.
struct Sum : Basic {
  static constexpr Spelling spelling{"SUM", "_sum", "sum"};
  static void add(State& s, double x) {
    s.value += x != missing ? x : 0.0;
    s.count += x != missing ? 1 : 0;
  }
};

struct Mean : Sum {
  static constexpr Spelling spelling{"A", "_mean", "mean"};
  static double result(const State& s) { return s.value / s.count; }
};

struct Instant : Basic {
  static constexpr Spelling spelling{"I", "_inst", "point"};
  static void add(State& s, double x) { replace_if(true, s, x); }
};

// Once an extreme is NaN it stays NaN, so that the record reports it.
struct Maximum : Basic {
  static constexpr Spelling spelling{"X", "_max", "maximum"};
  static void add(State& s, double x) {
    replace_if((s.count == 0) | (x > s.value) | __builtin_isnan(x), s, x);
  }
};

struct Minimum : Basic {
  static constexpr Spelling spelling{"M", "_min", "minimum"};
  static void add(State& s, double x) {
    replace_if((s.count == 0) | (x < s.value) | __builtin_isnan(x), s, x);
  }
};

// Welford's update, which loses nothing to a large mean.
struct Deviation : Basic {
  static constexpr Spelling spelling{"STD", "_std", "standard_deviation"};
  static constexpr bool has_squares = true;
  static void add(State& s, double x) {
    if (x == missing) return;
    const double change = x - s.value;
    s.value += change / ++s.count;
    s.squares += change * (x - s.value);
  }
  static double result(const State& s) { return std::sqrt(s.squares / s.count); }
};

struct LocalTime : Mean {
  static constexpr Spelling spelling{"", "", "mean"};
  static constexpr bool has_weights = true;
  static void add(State& s, double x) {
    if (x == missing || s.weight <= 0) return;
    s.value += x * s.weight;
    s.count += s.weight;
  }
};

}  // namespace reductions

/// Calls `action` with the struct of that kind.
template <class Action>
decltype(auto) with_reduction(Reduction::Kind kind, const Action& action) {
  using Kind = Reduction::Kind;
  if (kind == Kind::mean) return action(reductions::Mean{});
  if (kind == Kind::instant) return action(reductions::Instant{});
  if (kind == Kind::maximum) return action(reductions::Maximum{});
  if (kind == Kind::minimum) return action(reductions::Minimum{});
  if (kind == Kind::sum) return action(reductions::Sum{});
  if (kind == Kind::deviation) return action(reductions::Deviation{});
  return action(reductions::LocalTime{});
}

}  // namespace landio
