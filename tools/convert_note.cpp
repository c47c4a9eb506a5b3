#include "tools/convert_note.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <functional>

#include "config/text/characters.hpp"
#include "config/values.hpp"
#include "core/files.hpp"
#include "core/text.hpp"

namespace landio {
namespace {

using TapeTest = std::function<bool(const TapeSettings&)>;

// For the model's keys that are not landio's. Empty if it is not set.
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

std::string title_of(const Conventions& model) {
  std::string title(model.name);
  for (char& letter : title) letter = static_cast<char>(std::toupper(letter));
  return title;
}

// CTSM names its user_nl file and its component after CLM. Any other is taken to be ELM's.
const Conventions& model_of(const std::string& path, const Namelist& namelist) {
  const bool is_clms = base_name(path).find("_clm") != std::string::npos ||
                       last_value_of(namelist, "compname").starts_with("clm");
  return *std::ranges::find(all_conventions, is_clms ? "ctsm" : "elm", &Conventions::name);
}

std::string removable_differences(const Settings& settings, const Namelist& namelist,
                                  const Conventions& model) {
  if (settings.conventions.name != all_conventions.front().name) return "";
  const std::string extra_layers = last_value_of(namelist, "use_extrasnowlayers");
  const bool moves_snow = extra_layers.starts_with('t') || extra_layers.starts_with(".t");
  const auto every_tape = [](const TapeSettings&) { return true; };
  std::string lines;
  const auto add = [&](bool of_the_model, const TapeTest& applies, const std::string& what) {
    if (of_the_model)
      lines += difference(settings, applies, replaced(what, "MODEL", title_of(model)));
  };
  add(model.splits_instants, every_tape, "MODEL has the files hNa and, for the flag I, hNi");
  add(model.samples_step_zero, is_monthly,
      "MODEL samples step 0, so its first month has one more sample");
  add(model.samples_step_zero, std::not_fn(is_monthly),
      "MODEL writes step 0 as a record, which also names the first file");
  add(model.stamps_the_end && !settings.stamp_at_end, every_tape,
      "MODEL's time is the interval's end, not its middle");
  add(
      model.narrow_coordinates, [](const TapeSettings& tape) { return !tape.double_precision; },
      "MODEL's time is a float, not a double");
  add(model.layers_in_place && !moves_snow && !settings.layers_in_place, every_tape,
      "MODEL leaves snow layers at the end of their axis, not at its front");
  add(model.zero_masks, every_tape, "MODEL's integer masks are 0 over the ocean, not -9999");
  add(model.scales_first, averages_columns, "urban scaling rounds differently in the last bit");
  add(
      model.keeps_inactive_weights, [](const TapeSettings& tape) { return !tape.gridded; },
      "MODEL keeps the weights of inactive points, and has other *1d_* variables");
  return lines;
}

std::string lasting_differences(const Settings& settings, const Namelist& namelist) {
  // Without dtime, all that is known of the model's step is that it divides a day.
  const auto dtime = whole_number_in(last_value_of(namelist, "dtime")).value_or(0);
  const std::chrono::seconds step(dtime > 0 ? dtime : 86400);
  return difference(settings, asks_for_extremes,
                    "X and M skip missing samples, where the model's result is missing") +
         difference(settings, names_a_field_with_two_flags,
                    "a field named with two flags is written twice") +
         difference(
             settings, [&](const TapeSettings& tape) { return !is_whole_steps(tape.period, step); },
             "hours that are no whole number of steps are refused, not rounded");
}

}  // namespace

std::string differences_from_model(const Settings& settings, const std::string& path,
                                   const Namelist& namelist) {
  const Conventions& model = model_of(path, namelist);
  std::string note;
  if (const auto lines = removable_differences(settings, namelist, model); !lines.empty()) {
    note += fmt::format(
        "note: the output will differ from {0}'s; add `conventions: {1}` to get {0}'s:\n{2}",
        title_of(model), model.name, lines);
  }
  if (const auto lines = lasting_differences(settings, namelist); !lines.empty()) {
    note += fmt::format("note: these differences remain with `conventions: {}`:\n{}", model.name,
                        lines);
  }
  return note;
}

}  // namespace landio
