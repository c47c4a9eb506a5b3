#include "history/resume/tape_checkpoint.hpp"

#include <algorithm>
#include <array>
#include <set>

#include "core/errors.hpp"
#include "core/hash.hpp"
#include "core/text.hpp"

namespace landio {
namespace {

constexpr const char* fields_attribute = "landio_fields";
constexpr const char* meanings_attribute = "landio_field_meanings";  // Absent from 1.0.0's files.
constexpr const char* begin_attribute = "landio_interval_begin_step";
constexpr const char* no_files_attribute = "landio_no_files_yet";

std::string sites_text(const std::vector<Site>& sites) {
  if (sites.empty()) return "none";
  std::string all;
  for (const Site& site : sites) all += site.name + '\0' + bytes_of(site.lat) + bytes_of(site.lon);
  return fmt::format("{} sites with checksum {:016x}", sites.size(), hash_of(all));
}

struct FixedSetting {
  std::string key;
  std::string value;
  std::string if_absent{};  // A file has no attribute for this value, so that older ones agree.
};

// Whatever shapes the records of a file, by key. Compression does not, so it may change.
// These texts and the fields' lines are part of the format: an older set is compared with them.
std::vector<FixedSetting> fixed_settings(const TapeLayout& layout) {
  const Settings& run = layout.model.settings;
  const TapeSettings& tape = layout.spec.settings;
  const auto& box = tape.region;
  return {
      {"hist_nhtfrq", to_text(in_seconds_or_months(tape.period, layout.model.clock.dt))},
      {"hist_mfilt", std::to_string(tape.records_per_file)},
      {"hist_ndens", tape.double_precision ? "1" : "2"},
      {"hist_dov2xy", tape.gridded ? "true" : "false"},
      {"hist_time_stamp", run.stamp_at_end ? "end" : "middle"},
      {"conventions", run.elm_conventions ? "elm" : "landio", "landio"},
      {"hist_layers", run.layers_in_place ? "in_place" : "front", "front"},
      {"hist_keepbits", tape.keepbits ? std::to_string(*tape.keepbits) : "none"},
      {"hist_sites", sites_text(layout.footprint.sites)},
      {"hist_region",
       box ? fmt::format("lat [{}, {}], lon [{}, {}]", box->south, box->north, box->west, box->east)
           : "none"},
  };
}

// Such as "TSOI:A on gridcell levgrnd=15".
std::string shape_line(const TapeLayout& layout, const TapeField& field) {
  std::string line =
      fmt::format("{}:{} on {}", field.name, flag_of(field.reduction), name_of(field.level));
  for (const auto& axis : layout.info(field).axes) {
    line += fmt::format(" {}={}", axis, axis_size(layout.model.catalogue, axis));
  }
  const std::string& mask = layout.info(field).landunit_mask;
  if (mask != "unity") line += fmt::format(" with landunit_mask {}", mask);
  return line;
}

// Its length does not depend on the flags, which `landio plan` does not know.
std::string meaning_line(const TapeLayout& layout, const TapeField& field) {
  const FieldInfo& info = layout.info(field);
  return fmt::format("{} in '{}' column_scale={:d} layers_present={:d} absent_as_zero={:d}",
                     field.name, info.units, info.has_column_scale, info.has_layers_present,
                     info.has_layers_present && info.absent_as_zero);
}

using LineOf = std::string (*)(const TapeLayout&, const TapeField&);
constexpr std::array<std::pair<const char*, LineOf>, 2> field_attributes{
    {{fields_attribute, shape_line}, {meanings_attribute, meaning_line}}};

std::string field_lines(const TapeLayout& layout, LineOf line_of) {
  std::vector<std::string> lines;
  lines.reserve(layout.spec.fields.size());
  for (const TapeField& field : layout.spec.fields) lines.push_back(line_of(layout, field));
  return joined(lines, "\n");
}

std::set<std::string> lines_in(const std::string& text) {
  std::set<std::string> lines;
  auto stream = stream_of(text);
  for (std::string line; std::getline(stream, line);) lines.insert(line);
  return lines;
}

bool was_saved(const TapeLayout& layout, const TapeField& field, const Schema& saved) {
  return std::ranges::all_of(field_attributes, [&](const auto& entry) {
    return lines_in(saved.attributes().text(entry.first)).contains(entry.second(layout, field));
  });
}

std::int64_t interval_begin_in(const Schema& saved) {
  return static_cast<std::int64_t>(saved.attributes().number(begin_attribute).value_or(0));
}

std::string first_few_missing(const std::set<std::string>& lines,
                              const std::set<std::string>& from) {
  std::vector<std::string> only;
  std::set_difference(lines.begin(), lines.end(), from.begin(), from.end(),
                      std::back_inserter(only));
  return only.empty() ? "none" : first_few(std::move(only));
}

// Calls visit(variable, where, array) for each buffer that the next job needs: the sums of an
// unfinished interval, and the last samples of those local-time fields that `carries` admits.
template <class AnySums, class Progress, class Carries, class Visit>
void for_each_buffer(const TapeLayout& layout, AnySums& all, Progress& progress, std::int64_t nstep,
                     const Carries& carries, const Visit& visit) {
  for (std::size_t f = 0; f < layout.spec.fields.size(); ++f) {
    const TapeField& field = layout.spec.fields[f];
    const Reduction::Kind kind = field.reduction.kind;
    std::vector<std::string> dimensions = layout.info(field).axes;
    dimensions.emplace_back(name_of(field.level));
    const Axis planes{-1, planes_of(layout.model.catalogue, layout.info(field))};
    const auto buffer = [&](const char* suffix, auto& values, std::string_view meaning) {
      const Array array = layered(values, planes);
      visit(
          Variable{field.name + suffix, stored_type(array.type()), dimensions, described(meaning)},
          layout.selection()[field.level]->where, array);
    };
    if (kind == Reduction::Kind::local_time && carries(field)) {
      buffer("@last", progress.last_samples[f], "the last step's sample");
    }
    if (kind == Reduction::Kind::instant || progress.interval_begin == nstep) continue;
    buffer("", all[f].value, "partial result");
    buffer("_acc", all[f].count, "samples so far, or for local time their weights");
    if (kind == Reduction::Kind::deviation)
      buffer("_squares", all[f].squares, "sum of squared deviations");
  }
}

}  // namespace

Dataset describe_tape_checkpoint(const TapeLayout& layout, const TapeSums& sums,
                                 const TapeProgress& progress, std::int64_t nstep) {
  // Without the host's attributes and unused axes, the same sums always give the same file.
  Dataset dataset;
  Attributes& attributes = dataset.schema.attributes();
  attributes.set_text("title", "Land model history restart");
  attributes.set_text("case", layout.model.settings.caseid);
  for (const auto& [key, value, if_absent] : fixed_settings(layout)) {
    if (value != if_absent) attributes.set_text("landio_" + key, value);
  }
  if (layout.model.settings.elm_conventions && !progress.has_files) {
    attributes.set({no_files_attribute, 1});
  }
  for (const auto& [name, line_of] : field_attributes)
    attributes.set_text(name, field_lines(layout, line_of));
  attributes.set({begin_attribute, static_cast<double>(progress.interval_begin)});
  name_open_history(dataset.schema, progress.open);
  dataset.add_scalar(
      "is_endhist", progress.interval_begin == nstep ? 1 : 0,
      described("whether the interval ended with this step, leaving no sums to keep"));
  for_each_buffer(
      layout, sums, progress, nstep, [](const TapeField&) { return true; },
      [&](Variable variable, const DistributionPtr& where, const Array& array) {
        for (const auto& name : variable.dimensions) {
          const bool is_level = &name == &variable.dimensions.back();
          dataset.schema.define(
              Dimension{name, is_level ? where->size : axis_size(layout.model.catalogue, name)});
        }
        dataset.add(std::move(variable), where, packing(array));
      });
  return dataset;
}

void compare_tape(const TapeLayout& layout, const Schema& saved, std::int64_t nstep,
                  Findings& findings) {
  constexpr std::string_view remedy =
      "a continue run cannot change a tape, so undo the change, or start a branch run "
      "(start_type: branch, with nrevsn)";
  const TapeSpec& spec = layout.spec;
  for (const auto& [key, value, if_absent] : fixed_settings(layout)) {
    std::string old = saved.attributes().text("landio_" + key);
    if (old.empty()) old = if_absent;
    if (old == value) continue;
    const KeyPlaces& of_run = layout.model.settings.places;
    const KeyPlaces& places = of_run.contains(key) ? of_run : spec.settings.places;
    findings.error(place_of(places, key), fmt::format("{} of tape {} was {} and is now {}; {}", key,
                                                      spec.number, old, value, remedy));
  }
  const bool is_idle = interval_begin_in(saved) == nstep && !open_history_of(saved, "");
  for (const auto& [name, line_of] : field_attributes) {
    const auto before = lines_in(saved.attributes().text(name));
    const auto now = lines_in(field_lines(layout, line_of));
    if (before == now || before.empty()) continue;
    const std::string where = place_of(spec.settings.places, "hist_fincl");
    const std::string change =
        fmt::format("the fields of tape {} changed (only before: {}; only now: {})", spec.number,
                    first_few_missing(before, now), first_few_missing(now, before));
    if (is_idle) return findings.warn(where, change + "; its next file has the new ones");
    return findings.error(
        where,
        change +
            "; a continue run can change them only where the tape's interval and file both end, so "
            "undo the change, or start a branch run (start_type: branch, with nrevsn)");
  }
}

TapeProgress restore_tape(const SavedTape& input, const TapeLayout& layout, TapeSums& sums,
                          std::int64_t nstep) {
  const Schema& saved = input.header;
  TapeProgress progress{
      interval_begin_in(saved), open_history_of(saved, layout.model.settings.output_dir),
      saved.attributes().find(no_files_attribute) == nullptr, layout.new_last_samples()};
  std::vector<Binding> bindings;
  // 1.0.0 kept no last samples, having added them to the sums already.
  for_each_buffer(
      layout, sums, progress, nstep,
      [&](const TapeField& field) { return was_saved(layout, field, saved); },
      [&](const Variable& variable, const DistributionPtr& where, const Array& array) {
        const Variable* found = saved.find_variable(variable.name);
        if (found == nullptr || found->dimensions != variable.dimensions ||
            saved.shape(*found).back() != where->size) {
          fail(ErrorKind::bad_file, "{} has no buffer '{}' that fits this run; start a branch run",
               input.path, variable.name);
        }
        bindings.push_back({variable.name, where, unpacking(array, found->type)});
      });
  input.read(bindings);
  return progress;
}

}  // namespace landio
