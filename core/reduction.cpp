#include "core/reduction.hpp"

#include <fmt/format.h>

#include "core/calendar.hpp"
#include "core/text.hpp"

namespace landio {
namespace {

reductions::Spelling spelling_of(const Reduction& reduction) {
  return with_reduction(reduction.kind, [](auto rule) { return rule.spelling; });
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
  for (int kind = 0; kind < static_cast<int>(Reduction::Kind::local_time); ++kind) {
    const Reduction reduction{static_cast<Reduction::Kind>(kind)};
    if (lower == to_lower(spelling_of(reduction).flag)) return reduction;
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

// A deviation of all samples is no deviation of the days' deviations.
std::string cycle_methods_of(const Reduction& reduction) {
  const std::string_view method = spelling_of(reduction).method;
  const bool pools = reduction.kind == Reduction::Kind::deviation;
  return fmt::format("time: {} within days time: {} over days{}", pools ? "point" : method, method,
                     pools ? " (of all steps in the part of the day)" : "");
}

}  // namespace landio
