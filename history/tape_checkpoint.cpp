#include "history/tape_checkpoint.hpp"

#include <algorithm>
#include <set>
#include <sstream>

#include "core/errors.hpp"
#include "core/hash.hpp"
#include "core/text.hpp"

namespace landio {
namespace {

constexpr const char* fields_attribute = "landio_fields";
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

// One line per field, such as "TSOI:A on gridcell levgrnd=15".
std::vector<std::string> field_lines(const TapeLayout& layout) {
  std::vector<std::string> lines;
  for (const TapeField& field : layout.spec.fields) {
    lines.push_back(
        fmt::format("{}:{} on {}", field.name, flag_of(field.reduction), name_of(field.level)));
    for (const auto& axis : layout.info(field).axes) {
      lines.back() += fmt::format(" {}={}", axis, axis_size(layout.model.catalogue, axis));
    }
    const std::string& mask = layout.info(field).landunit_mask;
    if (mask != "unity") lines.back() += fmt::format(" with landunit_mask {}", mask);
  }
  return lines;
}

std::string first_few_missing(const std::set<std::string>& lines,
                              const std::set<std::string>& from) {
  std::vector<std::string> only;
  std::set_difference(lines.begin(), lines.end(), from.begin(), from.end(),
                      std::back_inserter(only));
  return only.empty() ? "none" : first_few(std::move(only));
}

// Calls visit(variable, where, array) for each buffer that an unfinished interval needs.
template <class AnySums, class Visit>
void for_each_buffer(const TapeLayout& layout, AnySums& all, const Visit& visit) {
  for (std::size_t f = 0; f < all.size(); ++f) {
    const TapeField& field = layout.spec.fields[f];
    auto& sums = all[f];
    if (sums.kind == Reduction::Kind::instant) continue;
    std::vector<std::string> dimensions = layout.info(field).axes;
    dimensions.emplace_back(name_of(field.level));
    const Axis planes{-1, planes_of(layout.model.catalogue, layout.info(field))};
    const auto buffer = [&](const char* suffix, auto& values, std::string_view meaning) {
      const Array array = layered(values, planes);
      visit(
          Variable{field.name + suffix, stored_type(array.type()), dimensions, described(meaning)},
          layout.selection()[field.level]->where, array);
    };
    buffer("", sums.value, "partial result");
    buffer("_acc", sums.count, "samples so far, or for local time their weights");
    if (sums.kind == Reduction::Kind::deviation)
      buffer("_squares", sums.squares, "sum of squared deviations");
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
  attributes.set_text(fields_attribute, joined(field_lines(layout), "\n"));
  attributes.set({begin_attribute, static_cast<double>(progress.interval_begin)});
  name_open_history(dataset.schema, progress.open);
  dataset.add_scalar(
      "is_endhist", progress.interval_begin == nstep ? 1 : 0,
      described("whether the interval ended with this step, leaving no sums to keep"));
  if (progress.interval_begin == nstep) return dataset;
  for_each_buffer(
      layout, sums, [&](Variable variable, const DistributionPtr& where, const Array& array) {
        for (const auto& name : variable.dimensions) {
          const bool is_level = &name == &variable.dimensions.back();
          dataset.schema.define(
              Dimension{name, is_level ? where->size : axis_size(layout.model.catalogue, name)});
        }
        dataset.add(std::move(variable), where, packing(array));
      });
  return dataset;
}

void compare_tape(const TapeLayout& layout, const Schema& saved, Findings& findings) {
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
  std::set<std::string> before;
  std::istringstream text(saved.attributes().text(fields_attribute));
  for (std::string line; std::getline(text, line);) before.insert(line);
  const auto lines = field_lines(layout);
  const std::set<std::string> now(lines.begin(), lines.end());
  if (before == now) return;
  findings.error(
      place_of(spec.settings.places, "hist_fincl"),
      fmt::format("the fields of tape {} changed (only before: {}; only now: {}); {}", spec.number,
                  first_few_missing(before, now), first_few_missing(now, before), remedy));
}

TapeProgress restore_tape(RestartInput& input, const TapeLayout& layout, TapeSums& sums,
                          std::int64_t nstep) {
  const Schema& saved = input.schema();
  TapeProgress progress{
      static_cast<std::int64_t>(saved.attributes().number(begin_attribute).value_or(0)),
      open_history_of(saved, layout.model.settings.output_dir),
      saved.attributes().find(no_files_attribute) == nullptr};
  std::vector<Binding> bindings;
  if (progress.interval_begin != nstep) {
    for_each_buffer(
        layout, sums,
        [&](const Variable& variable, const DistributionPtr& where, const Array& array) {
          const Variable* found = saved.find_variable(variable.name);
          if (found == nullptr || found->dimensions != variable.dimensions ||
              saved.shape(*found).back() != where->size) {
            fail(ErrorKind::bad_file,
                 "{} has no buffer '{}' that fits this run; start a branch run", input.path(),
                 variable.name);
          }
          bindings.push_back({variable.name, where, unpacking(array, found->type)});
        });
  }
  input.read(bindings);
  input.verify_the_rest();
  return progress;
}

}  // namespace landio
