#include "tools/convert_note.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <functional>

#include "config/values.hpp"
#include "core/text.hpp"

namespace landio {
namespace {

using TapeTest = std::function<bool(const TapeSettings&)>;

// For ELM's keys that are not landio's. Empty if it is not set.
std::string last_value_of(const Namelist& namelist, std::string_view key) {
  std::string text;
  for (const Assignment& assignment : namelist.assignments) {
    if (assignment.name == key && !assignment.values.empty()) text = assignment.values[0].text;
  }
  return to_lower(text);
}

bool is_monthly(const TapeSettings& tape) {
  return tape.period == Period{Period::Unit::months, 1};
}

bool averages_columns(const TapeSettings& tape) {
  return tape.gridded || tape.vector_level.value_or(Level::pft) < Level::column;
}

bool asks_for_extremes(const TapeSettings& tape) {
  const auto is_extreme = [](const std::optional<Reduction>& reduction) {
    return reduction && (reduction->kind == Reduction::Kind::maximum ||
                         reduction->kind == Reduction::Kind::minimum);
  };
  return is_extreme(tape.reduction) ||
         std::ranges::any_of(tape.include, is_extreme, &FieldRequest::reduction);
}

bool names_a_field_with_two_flags(const TapeSettings& tape) {
  std::map<std::string, std::optional<Reduction>> first;
  return std::ranges::any_of(tape.include, [&](const FieldRequest& request) {
    const auto reduction = request.reduction ? request.reduction : tape.reduction;
    return first.emplace(request.name, reduction).first->second != reduction;
  });
}

// A line that names the tapes to which a difference applies, or nothing.
std::string difference(const Settings& settings, const TapeTest& applies, std::string_view what) {
  std::vector<std::string> numbers;
  for (const auto& [number, tape] : settings.tapes) {
    if (asks_for_fields(settings, number) && applies(tape)) {
      numbers.push_back(std::to_string(number));
    }
  }
  if (numbers.empty()) return "";
  return fmt::format("  tape{} {}: {}\n", numbers.size() > 1 ? "s" : "", joined(numbers, ", "),
                     what);
}

std::string removable_differences(const Settings& settings, const Namelist& namelist) {
  if (settings.conventions.name != all_conventions.front().name) return "";
  const std::string extra_layers = last_value_of(namelist, "use_extrasnowlayers");
  const bool elm_moves_snow = extra_layers.starts_with('t') || extra_layers.starts_with(".t");
  std::string lines;
  const auto add = [&](const TapeTest& applies, std::string_view what) {
    lines += difference(settings, applies, what);
  };
  add(is_monthly, "ELM samples step 0, so its first month has one more sample");
  add(std::not_fn(is_monthly), "ELM writes step 0 as a record, which also names the first file");
  add([&](const TapeSettings&) { return !settings.stamp_at_end; },
      "ELM's time is the interval's end, not its middle");
  add([](const TapeSettings& tape) { return !tape.double_precision; },
      "ELM's time is a float, not a double");
  add([&](const TapeSettings&) { return !elm_moves_snow && !settings.layers_in_place; },
      "ELM leaves snow layers at the end of their axis, not at its front");
  add([](const TapeSettings&) { return true; },
      "ELM's integer masks are 0 over the ocean, not -9999");
  add(averages_columns, "urban scaling rounds differently in the last bit");
  add([](const TapeSettings& tape) { return !tape.gridded; },
      "ELM keeps the weights of inactive points, and has other *1d_* variables");
  return lines;
}

std::string lasting_differences(const Settings& settings, const Namelist& namelist) {
  // Without dtime, all that is known of ELM's step is that it divides a day.
  const auto dtime = whole_number_in(last_value_of(namelist, "dtime")).value_or(0);
  const std::chrono::seconds step(dtime > 0 ? dtime : 86400);
  return difference(settings, asks_for_extremes,
                    "X and M skip missing samples, where ELM's result is missing") +
         difference(settings, names_a_field_with_two_flags,
                    "a field named with two flags is written twice") +
         difference(
             settings, [&](const TapeSettings& tape) { return !is_whole_steps(tape.period, step); },
             "hours that are no whole number of steps are refused, not rounded");
}

}  // namespace

std::string differences_from_elm(const Settings& settings, const Namelist& namelist) {
  std::string note;
  if (const auto lines = removable_differences(settings, namelist); !lines.empty()) {
    note +=
        "note: the output will differ from ELM's; add `conventions: elm` to get ELM's:\n" + lines;
  }
  if (const auto lines = lasting_differences(settings, namelist); !lines.empty()) {
    note += "note: these differences remain with `conventions: elm`:\n" + lines;
  }
  return note;
}

}  // namespace landio
