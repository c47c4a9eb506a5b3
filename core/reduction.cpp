#include "core/reduction.hpp"

#include <fmt/core.h>

#include <array>

#include "core/calendar.hpp"
#include "core/text.hpp"

namespace landio {
namespace {

struct Spelling {
  std::string_view flag;
  std::string_view suffix;
  std::string_view method;
};

// In the order of Reduction::Kind.
constexpr std::array<Spelling, 7> spellings{{{"A", "_mean", "mean"},
                                             {"I", "_inst", "point"},
                                             {"X", "_max", "maximum"},
                                             {"M", "_min", "minimum"},
                                             {"SUM", "_sum", "sum"},
                                             {"STD", "_std", "standard_deviation"},
                                             {"", "", "mean"}}};

const Spelling& spelling_of(const Reduction& reduction) {
  return spellings.at(static_cast<std::size_t>(reduction.kind));
}

}  // namespace

std::optional<Reduction> reduction_from_flag(std::string_view flag) {
  const std::string lower = to_lower(flag);
  if (lower.size() >= 2 && lower.size() <= 6 && lower[0] == 'l' &&
      lower.find_first_not_of("0123456789", 1) == std::string::npos) {
    const int second = std::stoi(lower.substr(1));
    if (second >= seconds_per_day) return std::nullopt;
    return Reduction{Reduction::Kind::local_time, second};
  }
  for (std::size_t kind = 0; kind < spellings.size() && !lower.empty(); ++kind) {
    if (lower == to_lower(spellings[kind].flag)) return {{static_cast<Reduction::Kind>(kind)}};
  }
  return std::nullopt;
}

std::string flag_of(const Reduction& reduction) {
  if (reduction.kind != Reduction::Kind::local_time)
    return std::string(spelling_of(reduction).flag);
  return fmt::format("L{:05}", reduction.local_second);
}

std::string suffix_of(const Reduction& reduction) {
  if (reduction.kind == Reduction::Kind::local_time) return "_" + flag_of(reduction);
  return std::string(spelling_of(reduction).suffix);
}

std::string cell_methods_of(const Reduction& reduction) {
  std::string method = fmt::format("time: {}", spelling_of(reduction).method);
  if (reduction.kind != Reduction::Kind::local_time) return method;
  return fmt::format("{} (at local solar time {} s)", method, reduction.local_second);
}

}  // namespace landio
