#include "history/plan/tape_fields.hpp"

#include <fmt/format.h>
#include <fnmatch.h>

#include <algorithm>
#include <limits>
#include <map>
#include <set>

#include "config/text/nearest_name.hpp"
#include "core/calendar.hpp"
#include "core/text.hpp"

namespace landio {
namespace {

// Each pattern is tried on every field.
constexpr int max_patterns = 1000;

bool is_pattern(const FieldRequest& request) {
  return request.name.find_first_of("*?") != std::string::npos;
}

bool is_of_one_time(const Reduction& reduction) {
  return reduction.kind == Reduction::Kind::instant ||
         reduction.kind == Reduction::Kind::local_time;
}

class FieldChooser {
 public:
  FieldChooser(const Settings& settings, const Catalogue& catalogue, Findings& findings)
      : settings_(settings), fields_(catalogue.fields), findings_(findings) {
    for (const FieldInfo& field : fields_) {
      index_.emplace(field.name, names_.size());
      names_.push_back(field.name);
    }
  }

  std::vector<TapeField> choose(int number, const TapeSettings& tape) {
    chosen_.clear();
    flags_.clear();
    excluded_.clear();
    for (const auto& request : tape.exclude) {
      if (request.name == fraction_name(tape)) continue;
      for (const auto field : matches(request, "hist_fexcl", number)) excluded_[field] = false;
    }
    for (const auto& request : tape.include) {
      for (const auto field : matches(request, "hist_fincl", number)) {
        if (!is_pattern(request) || !holds_back(field)) add(field, request.reduction, tape);
      }
    }
    if (number == 1 && !settings_.hist_empty_htapes) add_defaults(tape);
    warn_of_idle_exclusions(number, tape);
    std::stable_sort(chosen_.begin(), chosen_.end(),
                     [](const TapeField& a, const TapeField& b) { return a.name < b.name; });
    return chosen_;
  }

 private:
  std::vector<std::size_t> matches(const FieldRequest& request, std::string_view key, int number) {
    const auto refuse = [&](const std::string& why) {
      findings_.error(request.where, fmt::format("{}{}: {}", key, number, why));
    };
    if (!is_pattern(request)) {
      if (index_.contains(request.name)) return {index_.at(request.name)};
      const bool suggest = findings_.errors().size() < max_suggestions;
      refuse(fmt::format("unknown field {}; {}", request.name,
                         suggesting("the nearest valid name is ",
                                    suggest ? nearest_name(request.name, names_) : "",
                                    "hist_fields_list_file: true lists this model's fields")));
      return {};
    }
    if (++patterns_ > max_patterns) {
      if (patterns_ == max_patterns + 1) {
        refuse(fmt::format("more patterns than the limit of {}; use wider ones", max_patterns));
      }
      return {};
    }
    std::vector<std::size_t> found;
    for (const auto& [name, field] : index_) {
      if (!fields_[field].only_by_name && fnmatch(request.name.c_str(), name.c_str(), 0) == 0) {
        found.push_back(field);
      }
    }
    if (found.empty()) {
      refuse(fmt::format("no field matches {}; check its spelling and case", request.name));
    }
    return found;
  }

  bool holds_back(std::size_t field) {
    const auto found = excluded_.find(field);
    if (found == excluded_.end()) return false;
    found->second = true;
    return true;
  }

  void add(std::size_t field, const std::optional<Reduction>& asked, const TapeSettings& tape) {
    const FieldInfo& info = fields_[field];
    Reduction reduction = asked.value_or(
        info.keeps_reduction ? info.reduction : tape.reduction.value_or(info.reduction));
    const bool asked_for_instant = reduction.kind == Reduction::Kind::instant;
    if (tape.conventions.tape_flag_wins && tape.reduction && is_of_one_time(*tape.reduction) &&
        !info.keeps_reduction)
      reduction = *tape.reduction;
    auto& flags = flags_[field];
    if (!flags.insert(flag_of(reduction)).second) return;
    chosen_.push_back({flags.size() == 1 ? info.name : info.name + suffix_of(reduction), field,
                       reduction, tape.gridded ? Level::gridcell : info.level,
                       tape.gridded || (info.on_grid && !tape.vector_level), std::nullopt,
                       asked_for_instant});
  }

  void add_defaults(const TapeSettings& tape) {
    for (std::size_t field = 0; field < fields_.size(); ++field) {
      const FieldInfo& info = fields_[field];
      const bool on = info.default_on || (settings_.hist_all_fields && !info.only_by_name);
      if (on && !flags_.contains(field) && !holds_back(field)) add(field, std::nullopt, tape);
    }
  }

  void warn_of_idle_exclusions(int number, const TapeSettings& tape) {
    std::vector<std::string> idle;
    for (const auto& request : tape.exclude) {
      if (!index_.contains(request.name)) continue;
      const std::size_t field = index_.at(request.name);
      if (!excluded_.at(field) || flags_.contains(field)) idle.push_back(request.name);
    }
    if (idle.empty()) return;
    findings_.warn(
        place_of(tape.places, "hist_fexcl"),
        fmt::format("hist_fexcl{} has no effect on {}; it drops only what the defaults or "
                    "a pattern would add",
                    number, first_few(idle)));
  }

  const Settings& settings_;
  const std::vector<FieldInfo>& fields_;
  Findings& findings_;
  std::vector<std::string> names_;
  std::map<std::string, std::size_t> index_;
  int patterns_ = 0;

  std::vector<TapeField> chosen_;
  std::map<std::size_t, std::set<std::string>> flags_;
  std::map<std::size_t, bool> excluded_;  // Whether that kept the field off.
};

void check_whole_steps(const Period& period, std::chrono::seconds dt, const std::string& key,
                       const std::string& where, Findings& findings) {
  if (is_whole_steps(period, dt)) return;
  findings.error(where, fmt::format("{}: {} is no whole number of steps of {} s; use a multiple of "
                                    "the step",
                                    key, format_word(period), dt.count()));
}

// Values are only ever averaged upwards, and a vector tape can mix levels.
void apply_vector_level(TapeFields& tape, const Catalogue& catalogue, Findings& findings) {
  if (tape.settings.gridded || !tape.settings.vector_level) return;
  const Level level = *tape.settings.vector_level;
  const std::string where = place_of(tape.settings.places, "hist_type1d_pertape");
  if (level != Level::gridcell && !catalogue.sizes[level]) {
    findings.error(where, fmt::format("hist_type1d_pertape({}): this model has no {} level; choose "
                                      "another, or leave it blank",
                                      tape.number, name_of(level)));
    return;
  }
  std::vector<std::string> coarser;
  for (TapeField& field : tape.fields) {
    if (field.level < level) coarser.push_back(field.name);
    field.level = std::min(field.level, level);
  }
  if (coarser.empty()) return;
  findings.warn(where, fmt::format("hist_type1d_pertape({}) has no effect on fields coarser than "
                                   "{}, which keep their own level: {}",
                                   tape.number, name_of(level), first_few(coarser)));
}

void check_name_clashes(const TapeFields& tape, const Catalogue& catalogue, Findings& findings) {
  std::set<std::string_view> taken;
  for (const auto& constant : catalogue.constants) taken.insert(constant.name);
  for (const auto& axis : catalogue.axes) taken.insert(axis.name);
  if (tape.settings.diurnal && !taken.insert(hour_axis).second) {
    findings.error(
        place_of(tape.settings.places, "hist_diurnal"),
        fmt::format("hist_diurnal({}): the model has an axis or constant named {}, which "
                    "a daily cycle needs for itself; rename it",
                    tape.number, hour_axis));
  }
  for (const TapeField& field : tape.fields) {
    if (taken.insert(field.name).second) continue;
    findings.error(
        place_of(tape.settings.places, "hist_fincl"),
        fmt::format("tape {} would have two variables named {}; move one to another tape, "
                    "or change the order of the field's flags",
                    tape.number, field.name));
  }
}

// A local time's weights are seconds, and are summed in 32 bits: dt for each day, or for each step
// if steps are that long.
void check_local_times(const TapeFields& tape, std::chrono::seconds dt, Findings& findings) {
  const auto field = std::ranges::find(tape.fields, Reduction::Kind::local_time,
                                       [](const TapeField& f) { return f.reduction.kind; });
  if (field != tape.fields.end() && tape.settings.over_cells) {
    findings.error(place_of(tape.settings.places, "hist_reduce"),
                   fmt::format("hist_reduce({}): cells have different local times, so {}:{} of "
                               "hist_fincl{} needs another tape",
                               tape.number, field->name, flag_of(field->reduction), tape.number));
  }
  const Period period = in_seconds_or_months(tape.settings.period, dt);
  const std::int64_t days =
      period.unit == Period::Unit::months ? 31 * period.count : period.count / seconds_per_day;
  const std::int64_t per_day = 2 * dt.count() <= seconds_per_day ? dt.count() : seconds_per_day;
  const std::int64_t most_days =
      (std::numeric_limits<std::int32_t>::max() - dt.count()) / per_day - 1;
  if (field == tape.fields.end() || days <= most_days) return;
  findings.error(
      place_of(tape.settings.places, "hist_nhtfrq"),
      fmt::format("hist_nhtfrq({}): with steps of {} s, {}:{} can be averaged over at most {} "
                  "days; shorten the interval",
                  tape.number, dt.count(), field->name, flag_of(field->reduction), most_days));
}

void check_cycle_periods(int number, const TapeSettings& tape, std::chrono::seconds dt,
                         Findings& findings) {
  if (!tape.diurnal) return;
  const std::string key = fmt::format("hist_diurnal({})", number);
  const std::string where = place_of(tape.places, "hist_diurnal");
  check_whole_steps(*tape.diurnal, dt, key, where, findings);
  const Period bin = in_seconds_or_months(*tape.diurnal, dt);
  if (seconds_per_day % bin.count != 0 || bin.count == seconds_per_day) {
    findings.error(where, fmt::format("{}: {} does not cut a day into equal parts; use a length "
                                      "such as 1 hour or 3 hours",
                                      key, length_word(bin)));
  }
  const Period period = in_seconds_or_months(tape.period, dt);
  if (period.unit != Period::Unit::months && period.count % seconds_per_day != 0) {
    findings.error(where, fmt::format("{}: a daily cycle needs whole days, and hist_nhtfrq({}) is "
                                      "{}; make it days or months",
                                      key, number, format_word(period)));
  }
}

void check_cycle_flags(const TapeFields& tape, Findings& findings) {
  std::vector<std::string> of_one_time;
  for (const TapeField& field : tape.fields) {
    if (is_of_one_time(field.reduction))
      of_one_time.push_back(field.name + ":" + flag_of(field.reduction));
  }
  if (!tape.settings.diurnal || of_one_time.empty()) return;
  findings.error(
      place_of(tape.settings.places, "hist_diurnal"),
      fmt::format("hist_diurnal({0}): a value at one time has no daily cycle ({1}); give "
                  "another flag in hist_fincl{0} or hist_avgflag_pertape({0})",
                  tape.number, first_few(of_one_time)));
}

// The variable's own name counts most, then its field's, and then the first pattern that matches.
void apply_keepbits(TapeFields& tape, const Catalogue& catalogue, Findings& findings) {
  const std::vector<Rounding>& roundings = tape.settings.keepbits;
  const int mantissa = tape.settings.double_precision ? 52 : 23;
  std::set<std::string> used;
  for (TapeField& field : tape.fields) {
    const std::string& source = catalogue.fields[field.field].name;
    int best = 0;
    for (const auto& [name, bits] : roundings) {
      const bool matches = fnmatch(name.c_str(), field.name.c_str(), 0) == 0 ||
                           fnmatch(name.c_str(), source.c_str(), 0) == 0;
      if (!matches) continue;
      used.insert(name);
      const int closeness = 1 + (name == field.name ? 2 : 0) + (name == source ? 1 : 0);
      if (closeness <= best) continue;
      best = closeness;
      field.keepbits = bits < mantissa ? std::optional(bits) : std::nullopt;
    }
  }
  for (const Rounding& rounding : roundings) {
    if (used.contains(rounding.name) || tape.fields.empty()) continue;
    findings.error(place_of(tape.settings.places, "hist_keepbits"),
                   fmt::format("hist_keepbits({}): no field of the tape matches {}; check its "
                               "spelling and case, or remove it",
                               tape.number, rounding.name));
  }
}

std::string weight_field_name(Level level) {
  constexpr PerLevel<std::string_view> prefixes{{"GRID", "TOPO", "LAND", "COLS", "PFTS"}};
  return fmt::format("{}_WTGCELL", prefixes[level]);
}

}  // namespace

std::vector<TapeFields> parts_of(TapeFields tape) {
  if (!tape.settings.conventions.splits_instants) return {std::move(tape)};
  std::vector<TapeFields> parts{{tape.number, tape.settings, {}, accumulated_suffix},
                                {tape.number, tape.settings, {}, instant_suffix}};
  for (const TapeField& field : tape.fields)
    parts[field.asked_for_instant ? 1 : 0].fields.push_back(field);
  parts[1].is_first_part = parts[0].fields.empty();
  return parts;
}

void add_weight_fields(Catalogue& catalogue) {
  for (const Level level : subgrid_levels) {
    if (level == Level::gridcell || !catalogue.sizes[level]) continue;
    std::string name = weight_field_name(level);
    if (std::ranges::count(catalogue.fields, name, &FieldInfo::name) > 0) name.insert(0, "landio_");
    catalogue.fields.push_back(
        {.name = name,
         .level = level,
         .units = "1",
         .long_name = fmt::format("{} weight relative to its gridcell", format_word(level)),
         .default_on = false,
         .only_by_name = true});
  }
}

std::size_t weight_field_of(const Catalogue& catalogue, Level level) {
  const auto is_it = [&](const FieldInfo& info) {
    return info.only_by_name && info.level == level;
  };
  return std::ranges::find_if(catalogue.fields, is_it) - catalogue.fields.begin();
}

std::string fraction_name(const TapeSettings& tape) {
  if (tape.by_type) return fmt::format("{}_type_fraction", format_word(*tape.by_type));
  return tape.by_groups.empty() ? "" : "group_fraction";
}

void check_periods(const Settings& settings, std::chrono::seconds dt, Findings& findings) {
  if (settings.restart.kind == RestartSchedule::Kind::every) {
    check_whole_steps(settings.restart.period, dt, "restart_n",
                      place_of(settings.places, "restart_n"), findings);
  }
  for (const auto& [number, tape] : settings.tapes) {
    if (!asks_for_fields(settings, number)) continue;
    check_whole_steps(tape.period, dt, fmt::format("hist_nhtfrq({})", number),
                      place_of(tape.places, "hist_nhtfrq"), findings);
    check_cycle_periods(number, tape, dt, findings);
  }
}

std::vector<TapeFields> resolve_tapes(const Settings& settings, const Catalogue& catalogue,
                                      std::chrono::seconds dt, Findings& findings) {
  check_periods(settings, dt, findings);
  FieldChooser chooser(settings, catalogue, findings);
  std::vector<TapeFields> tapes;
  std::map<std::pair<std::string, std::string>, std::vector<std::string>> idle;  // By place, key.
  for (const auto& [number, asked] : settings.tapes) {
    TapeFields tape{number, asked, chooser.choose(number, asked)};
    if (tape.fields.empty() && asked.include.empty()) {
      for (const auto& [key, where] : asked.places) {
        if (key != "hist_fexcl") idle[{where, key}].push_back(std::to_string(number));
      }
      continue;
    }
    apply_vector_level(tape, catalogue, findings);
    check_name_clashes(tape, catalogue, findings);
    check_local_times(tape, dt, findings);
    check_cycle_flags(tape, findings);
    apply_keepbits(tape, catalogue, findings);
    for (TapeFields& part : parts_of(std::move(tape))) {
      if (!part.fields.empty()) tapes.push_back(std::move(part));
    }
  }
  for (const auto& [setting, numbers] : idle) {
    findings.warn(setting.first, fmt::format("{} has no effect on tapes without fields: {}",
                                             setting.second, first_few(numbers)));
  }
  return tapes;
}

}  // namespace landio
