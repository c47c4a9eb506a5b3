#include "history/resume/tape_checkpoint.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <set>

#include "core/errors.hpp"
#include "core/hash.hpp"
#include "core/text.hpp"
#include "model/meaning.hpp"

namespace landio {
namespace {

constexpr const char* fields_attribute = "landio_fields";
constexpr const char* meanings_attribute = "landio_field_meanings";
constexpr const char* shares_suffix = "@shares";
constexpr const char* before_type_codes = " with the codes";

std::string sites_text(const std::vector<Site>& sites) {
  if (sites.empty()) return "none";
  std::string all;
  for (const Site& site : sites) all += site.name + '\0' + bytes_of(site.lat) + bytes_of(site.lon);
  return fmt::format("{} sites with checksum {:016x}", sites.size(), hash_of(all));
}

std::string types_text(const TapePlan& plan) {
  if (const auto& groups = plan.shown.back()->groups; !groups.empty()) {
    std::string text = joined(plan.settings.by_groups, ", ") + before_type_codes;
    for (const TypeSet& group : groups) text += fmt::format(" ({})", format_word(group));
    return text;
  }
  const auto& level = plan.settings.by_type;
  if (!level) return "none";
  std::string text = std::string(format_word(*level)) + before_type_codes;
  for (const auto& type : plan.model.catalogue.types[*level])
    text += fmt::format(" {}", type.first);
  return text;
}

std::string map_text(const std::optional<Regridding>& grid) {
  return grid ? fmt::format("a map with checksum {:016x}", grid->shape.checksum) : "none";
}

// Whatever shapes the records of a file. Compression does not, so it may change.
// These texts and the fields' lines are part of the format: a stored set is compared with them.
std::vector<Fact> facts_of_tape(const TapePlan& plan) {
  const Settings& run = plan.model.settings;
  const TapeSettings& tape = plan.settings;
  const auto& box = tape.region;
  const auto fact = [&](const std::string& key, std::string_view value,
                        const char* if_absent = "") {
    return Fact{{"landio_" + key, value}, fmt::format("{} of tape {}", key, plan.name), if_absent};
  };
  return {
      fact("hist_nhtfrq", format_word(in_seconds_or_months(tape.period, plan.model.clock.dt))),
      fact("hist_mfilt", tape.file_period ? format_word(*tape.file_period)
                                          : std::to_string(tape.records_per_file)),
      fact("hist_dates", format_word(tape.dates), "none"),
      fact("hist_diurnal", tape.diurnal ? fmt::format("{} bins", plan.timetable.bins()) : "none",
           "none"),
      fact("hist_utc_offset", fmt::format("{}", tape.utc_offset / 3600.0), "0"),
      fact("hist_split", tape.split ? "true" : "false", "false"),
      fact("hist_ndens", tape.double_precision ? "1" : "2"),
      fact("hist_dov2xy", tape.gridded ? "true" : "false"),
      fact("hist_time_stamp", tape.stamp_at_end ? "end" : "middle"),
      fact("conventions", tape.conventions.name, "landio"),
      fact("hist_layers", run.layers_in_place ? "in_place" : "front", "front"),
      fact("hist_keepbits", format_word(tape.keepbits)),
      fact("hist_fill_value", fmt::format("{}", tape.fill_value.value_or(missing)), "1e+36"),
      fact("hist_by_type", types_text(plan), "none"),
      fact("hist_reduce",
           tape.over_cells ? over_cells_words.at(static_cast<int>(*tape.over_cells)) : "none",
           "none"),
      fact("hist_sites", sites_text(plan.tape_grid.sites)),
      fact("hist_map", map_text(plan.tape_grid.regridding), "none"),
      fact("hist_region", box ? fmt::format("lat [{}, {}], lon [{}, {}]", box->south, box->north,
                                            box->west, box->east)
                              : "none"),
  };
}

// Such as "TSOI:A on gridcell levgrnd=15".
std::string shape_line(const TapePlan& /*plan*/, const Product& product) {
  std::string line = fmt::format("{}:{} on {}", product.variable.name, flag_of(product.reduction),
                                 format_word(product.level));
  for (const auto& axis : product.axes) {
    line += fmt::format(" {}={}", axis.name, axis.length);
  }
  for (const Dimension& own : product.own_dimensions) {
    if (std::ranges::count(product.variable.dimensions, own.name) > 0)
      line += " as " + stored_name(own.name);
  }
  const std::string& mask = product.field.landunit_mask;
  if (mask != "unity" && !mask.empty()) line += fmt::format(" with landunit_mask {}", mask);
  return line;
}

std::string meaning_line(const TapePlan& plan, const Product& product) {
  const FieldInfo& info = product.field;
  if (product.term) {
    return fmt::format("{} in '{}' by a definition with checksum {:016x}", product.variable.name,
                       info.units, plan.formulas->terms[*product.term].checksum);
  }
  return fmt::format("{} in '{}' column_scale={:d} layers_present={:d} absent_as_zero={:d}",
                     product.variable.name, info.units, info.has_column_scale,
                     info.has_layers_present, info.has_layers_present && info.absent_as_zero);
}

using LineOf = std::string (*)(const TapePlan&, const Product&);
constexpr std::array<std::pair<const char*, LineOf>, 2> field_attributes{
    {{fields_attribute, shape_line}, {meanings_attribute, meaning_line}}};

std::string field_lines(const TapePlan& plan, LineOf line_of) {
  std::vector<std::string> lines;
  lines.reserve(plan.fields().size());
  for (const Product& product : plan.fields()) lines.push_back(line_of(plan, product));
  return fmt::format("{}", fmt::join(lines, "\n"));
}

std::set<std::string> lines_in(const std::string& text) {
  std::set<std::string> lines;
  auto plan = stream_of(text);
  for (std::string line; std::getline(plan, line);) lines.insert(line);
  return lines;
}

bool was_saved(const TapePlan& plan, const Product& product, const Schema& saved) {
  return std::ranges::all_of(field_attributes, [&](const auto& entry) {
    return lines_in(saved.attributes().text(entry.first)).contains(entry.second(plan, product));
  });
}

std::string first_few_missing(const std::set<std::string>& lines,
                              const std::set<std::string>& from) {
  std::vector<std::string> only;
  std::set_difference(lines.begin(), lines.end(), from.begin(), from.end(),
                      std::back_inserter(only));
  return only.empty() ? "none" : first_few(std::move(only));
}

std::string name_of_day(const Days::value_type& entry) {
  return fmt::format("day@{:016x}@{}", entry.second.term->checksum, entry.first.second);
}

// Calls visit(variable, placing, array) for each buffer that the job after `nstep` needs: the sums
// of an unfinished interval, and what outlives an interval. Of that, only what `saved` has, if
// given.
void for_each_buffer(const TapePlan& plan, auto& accumulator, auto& days, bool has_sums,
                     std::int64_t nstep, const Schema* saved, const auto& visit) {
  const auto buffers_of = [&](const std::string& name, const std::vector<Dimension>& axes,
                              const Space& space) {
    Positions positions{axes, space.in_checkpoint.where};
    std::ranges::copy(space.in_checkpoint.dimensions, std::back_inserter(positions.dimensions));
    std::int64_t planes = 1;
    for (const Dimension& axis : axes) planes *= axis.length;
    return [=, &visit](const char* suffix, auto& values, std::string_view meaning) {
      const Array array = layered(values, Axis{-1, planes});
      Variable variable{name + suffix, stored_type(array.type()), {}, described(meaning)};
      for (const Dimension& dimension : positions.dimensions)
        variable.dimensions.push_back(dimension.name);
      visit(std::move(variable), positions, array);
    };
  };
  for (std::size_t p = 0; p < plan.products.size(); ++p) {
    const Product& product = plan.products[p];
    const auto buffer = buffers_of(product.variable.name, product.axes, *product.space);
    const Reduction::Kind kind = product.reduction.kind;
    if (kind == Reduction::Kind::local_time && (!saved || was_saved(plan, product, *saved))) {
      buffer("@last", accumulator.last_samples[p], "the last step's sample");
    }
    if (kind == Reduction::Kind::instant || !has_sums) continue;
    if (saved && p >= plan.fields().size() && !saved->find_variable(product.variable.name))
      continue;
    auto& sums = accumulator.sums[p];
    buffer("", sums.value, "partial result");
    buffer("_acc", sums.count, "samples so far, or for local time their weights");
    if (with_reduction(kind, [](auto rule) { return rule.has_squares; }))
      buffer("_squares", sums.squares, "sum of squared deviations");
    if (sums.has_shares) buffer(shares_suffix, sums.shares, "sum of the samples' areas");
  }
  for (auto& entry : days) {
    auto& day = entry.second;
    const std::string name = name_of_day(entry);
    if (!day.is_whole_at(plan.timetable, nstep + 1) || (saved && !saved->find_variable(name)))
      continue;
    std::vector<Dimension> axes;
    axes.reserve(day.term->axes.size());
    for (const auto& axis : day.term->axes) axes.push_back({axis, plan.axis(axis).size});
    const auto buffer = buffers_of(name, axes, *day.space);
    buffer("", day.sums.value, "partial result of the day");
    buffer("_acc", day.sums.count, "samples so far");
    if (!day.shares || (saved && !saved->find_variable(name + shares_suffix))) continue;
    buffer(shares_suffix, day.shares->value, "sum of the samples' areas");
    buffer("@shares_acc", day.shares->count, "areas so far");
  }
}

// Sums that were begun without shares are finished without them. A day that was saved is whole.
void adopt_saved_sums(Tape& tape, const Schema& saved, bool has_sums) {
  for (std::size_t p = 0; has_sums && p < tape.plan.products.size(); ++p) {
    const Product& product = tape.plan.products[p];
    if (product.reduction.kind != Reduction::Kind::instant &&
        saved.find_variable(product.variable.name + shares_suffix) == nullptr) {
      tape.accumulator.sums[p].keep_shares(false);
    }
  }
  for (auto& entry : tape.days) {
    if (saved.find_variable(name_of_day(entry)) != nullptr) entry.second.sampled_after = 0;
  }
}

}  // namespace

TapeCheckpoint describe_tape_checkpoint(const TapePlan& plan, const Accumulator& accumulator,
                                        const Days& days, const TapeProgress& progress,
                                        std::int64_t nstep) {
  // Without the host's attributes and unused axes, the same sums always give the same file.
  Dataset dataset;
  Attributes& attributes = dataset.schema.attributes();
  attributes.set_text("title", "Land model history restart");
  attributes.set_text("case", plan.model.settings.caseid);
  record(facts_of_tape(plan), attributes);
  if (plan.settings.conventions.large_constants_once && !progress.has_files) {
    attributes.set({no_files_attribute, 1});
  }
  for (const auto& [name, line_of] : field_attributes)
    attributes.set_text(name, field_lines(plan, line_of));
  record_progress(dataset.schema, progress);
  dataset.add_scalar(
      "is_endhist", progress.interval_begin == nstep ? 1 : 0,
      described("whether the interval ended with this step, leaving no sums to keep"));
  for_each_buffer(plan, accumulator, days, progress.interval_begin != nstep, nstep, nullptr,
                  [&](Variable variable, const Positions& positions, const Array& array) {
                    for (const Dimension& dimension : positions.dimensions)
                      dataset.schema.define(dimension);
                    dataset.add(std::move(variable), positions.where, packing(array));
                  });
  return {plan.name, std::move(dataset),
          progress.open ? progress.open->paths : std::vector<std::string>(plan.series())};
}

void compare_tape(const TapePlan& plan, const Schema& saved, std::int64_t nstep, bool knows_fields,
                  Findings& findings) {
  for (const Fact& fact : facts_of_tape(plan)) {
    const auto change = change_in(fact, saved.attributes());
    const std::string& value = fact.value.bytes;
    const std::size_t known = knows_fields ? std::string::npos : value.find(before_type_codes);
    if (!change ||
        saved.attributes().text(fact.value.name).substr(0, known) == value.substr(0, known))
      continue;
    const std::string key = fact.value.name.substr(fact.value.name.find('_') + 1);
    const KeyPlaces& of_run = plan.model.settings.places;
    const KeyPlaces& places = of_run.contains(key) ? of_run : plan.settings.places;
    findings.error(
        place_of(places, key),
        fmt::format("{}; a continue run cannot change a tape, so {}", *change, branch_remedy));
  }
  if (!knows_fields) return;
  const TapeProgress progress = progress_in(saved, "");
  const bool is_idle = progress.interval_begin == nstep && !progress.open;
  for (const auto& [name, line_of] : field_attributes) {
    const auto before = lines_in(saved.attributes().text(name));
    const auto now = lines_in(field_lines(plan, line_of));
    if (before == now || before.empty()) continue;
    const std::string where = place_of(plan.settings.places, "hist_fincl");
    const std::string change =
        fmt::format("the fields of tape {} changed (only before: {}; only now: {})", plan.name,
                    first_few_missing(before, now), first_few_missing(now, before));
    if (is_idle) return findings.warn(where, change + "; its next file has the new ones");
    return findings.error(where, fmt::format("{}; a continue run can change them only where the "
                                             "tape's interval and file both end, so {}",
                                             change, branch_remedy));
  }
}

std::vector<std::string> describe_saved_tape(const Schema& saved) {
  std::vector<std::string> lines;
  for (const Attribute& attribute : saved.attributes()) {
    if (!attribute.name.starts_with("landio_hist_")) continue;
    lines.push_back(attribute.name.substr(attribute.name.find('_') + 1) + ": " + attribute.bytes);
  }
  lines.emplace_back("fields:");
  for (const auto& field : lines_in(saved.attributes().text(fields_attribute)))
    lines.push_back("  " + field);
  return lines;
}

std::vector<Binding> restore_tape(Tape& tape, const Schema& header, const std::string& path,
                                  std::int64_t nstep) {
  tape.progress = progress_in(header, tape.plan.model.settings.output_dir);
  const bool has_sums = tape.progress.interval_begin != nstep;
  adopt_saved_sums(tape, header, has_sums);
  std::vector<Binding> bindings;
  for_each_buffer(
      tape.plan, tape.accumulator, tape.days, has_sums, nstep, &header,
      [&](const Variable& variable, const Positions& positions, const Array& array) {
        const Variable* found = header.find_variable(variable.name);
        if (found == nullptr || found->dimensions != variable.dimensions ||
            !std::ranges::equal(header.shape(*found), positions.dimensions, {}, {},
                                &Dimension::length)) {
          fail(ErrorKind::bad_file, "{} has no buffer '{}' that fits this run; start a branch run",
               path, variable.name);
        }
        bindings.push_back({variable.name, positions.where, unpacking(array, found->type)});
      });
  return bindings;
}

}  // namespace landio
