#include "history/files/time_axis.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <ctime>
#include <functional>

#include "core/calendar.hpp"
#include "model/tape_files.hpp"

namespace landio {
namespace {

Attributes time_attributes(std::string_view long_name, const TapePlan& plan,
                           std::string_view unit = "days") {
  const Clock& clock = plan.clock;
  const std::int32_t offset = plan.settings.utc_offset;
  const Date reference = clock.reference.value_or(clock.start);
  Attributes attributes =
      described(long_name, fmt::format("{} since {}{}", unit, format_word(reference),
                                       offset != 0 ? " " + zone_word(offset) : ""));
  // CF's "gregorian" is Julian before October 1582.
  const bool proleptic =
      clock.calendar == Calendar::gregorian && std::min(reference.year, clock.start.year) <= 1582;
  attributes.set_text("calendar", proleptic ? "proleptic_gregorian" : format_word(clock.calendar));
  return attributes;
}

}  // namespace

std::string wall_clock_text(std::int64_t seconds, const char* format) {
  const std::time_t time = seconds;
  std::tm parts{};
  gmtime_r(&time, &parts);
  std::array<char, 64> text{};
  return {text.data(), std::strftime(text.data(), text.size(), format, &parts)};
}

std::string shortfall_of(const TapePlan& plan, Interval interval) {
  const Clock& clock = plan.clock;
  const Period period = in_seconds_or_months(plan.settings.period, clock.dt);
  const std::int64_t begin = std::max<std::int64_t>(interval.begin, 0);
  const std::int64_t dt = clock.dt.count();
  if (plan.timetable.begins_on_time(begin) || interval.end <= begin) return "";
  return fmt::format("{} of {}",
                     format_word(Period{Period::Unit::seconds, (interval.end - begin) * dt}),
                     length_word(period));
}

// With units of "hours", xarray would turn the values into durations.
void add_hours(Dataset& dataset, const TapePlan& plan, bool begins_file) {
  const std::int64_t bins = plan.timetable.bins();
  dataset.schema.define(Dimension{hour_axis, bins});
  if (!begins_file) return;
  const auto edge = [&](std::int64_t bin) {
    return static_cast<double>(24 * bin) / static_cast<double>(bins);
  };
  std::vector<double> middles;
  std::vector<double> edges;
  for (std::int64_t bin = 0; bin < bins; ++bin) {
    middles.push_back((edge(bin) + edge(bin + 1)) / 2);
    edges.insert(edges.end(), {edge(bin), edge(bin + 1)});
  }
  const ValueType type = plan.tape_grid.coordinate_type;
  const std::int32_t offset = plan.settings.utc_offset;
  Attributes attributes =
      described("time of day in UTC" + (offset != 0 ? zone_word(offset) : ""), "h");
  attributes.set_text("bounds", "hour_bounds");
  const std::string two_ends(plan.settings.conventions.bounds_dimension);
  dataset.schema.define(Dimension{two_ends, 2});
  dataset.add_reals({hour_axis, type, {hour_axis}, std::move(attributes)}, middles);
  dataset.add_reals({"hour_bounds", type, {hour_axis, two_ends}}, edges);
}

void define_times(Dataset& dataset, const TapePlan& plan, Interval interval) {
  if (const std::int32_t offset = plan.settings.utc_offset; offset != 0)
    dataset.schema.attributes().set({utc_offset_attribute, offset / 3600.0});
  dataset.schema.attributes().set_text("short_first_interval", shortfall_of(plan, interval));
  const Conventions& conventions = plan.settings.conventions;
  const std::string stamp(conventions.stamp_dimension);
  const std::string two_ends(conventions.bounds_dimension);
  dataset.schema.define(Dimension{stamp, conventions.stamp_length});
  dataset.schema.define(Dimension{two_ends, 2});
  dataset.schema.define(Dimension{"time", 0, true});

  Attributes time = time_attributes("time", plan);
  if (conventions.has_cf_extras) {
    time.set_text("standard_name", "time");
    time.set_text("axis", "T");
  }
  // xarray finds the units of ordinary bounds by itself, but not those of a climatology's.
  const bool is_cycle = plan.settings.diurnal.has_value();
  if (plan.has_bounds()) time.set_text(is_cycle ? "climatology" : "bounds", "time_bounds");
  // CF's bounds share the long_name of their coordinate.
  const char* of_bounds = conventions.has_cf_extras ? "" : "history time interval endpoints";
  dataset.define({"time", plan.tape_grid.coordinate_type, {"time"}, time});
  if (plan.has_bounds()) {
    dataset.define({"time_bounds",
                    ValueType::float64,
                    {"time", two_ends},
                    is_cycle ? time_attributes(of_bounds, plan) : described(of_bounds)});
  }
  if (plan.has_instant_time) {
    // CDO warns of any coordinate that varies in time, so only the file as a whole names this one,
    // for xarray. It also warns of a second variable whose units begin with "days", and xarray
    // fails on "d"; hence the blank.
    dataset.define({"time_instant",
                    ValueType::float64,
                    {"time"},
                    time_attributes("time of instantaneous fields", plan, " days")});
    list_as_coordinate(dataset.schema.attributes(), "time_instant");
  }
  const auto define_count = [&](const char* name, const char* long_name, const char* units = "") {
    dataset.define({name, ValueType::int32, {"time"}, described(long_name, units)});
  };
  define_count("mcdate", "current date (YYYYMMDD)");
  define_count("mcsec", "current seconds of current date", "s");
  define_count("mdcur", "current day (from base day)");
  define_count("mscur", "current seconds of current day");
  define_count("nstep", "time step");
  for (const std::string part : {"date", "time"}) {
    Attributes attributes =
        described(conventions.has_cf_extras ? part + " of writing, in UTC" : "");
    attributes.set_text("cdi", "ignore");  // CDO would warn of text.
    dataset.define({part + "_written", ValueType::text, {"time", stamp}, std::move(attributes)});
  }
}

std::vector<Binding> times_of(const TapePlan& plan, Interval interval, std::int64_t wall_clock) {
  const Clock& clock = plan.clock;
  const std::int64_t begin = seconds_since_reference(clock, interval.begin);
  const std::int64_t end = seconds_since_reference(clock, interval.end);
  const Conventions& conventions = plan.settings.conventions;
  const auto days = [&](std::int64_t seconds) {
    const std::int64_t whole = conventions.adds_day_fraction ? seconds / seconds_per_day : 0;
    return static_cast<double>(whole) +
           static_cast<double>(seconds - whole * seconds_per_day) / seconds_per_day;
  };

  std::vector<Binding> times;
  const auto add = [&](const char* name, std::string bytes) -> Binding& {
    return times.emplace_back(Binding{.variable = name, .whole = std::move(bytes)});
  };
  const auto add_time = [&](double value) -> Binding& {
    const bool is_double = plan.tape_grid.coordinate_type == ValueType::float64;
    return add("time", is_double ? bytes_of(value) : bytes_of(static_cast<float>(value)));
  };
  const double middle =
      (conventions.halves_bounds ? days(begin) + days(end) : days(begin + end)) / 2;
  add_time(plan.stamps_the_end ? days(end) : middle);
  if (plan.settings.split && plan.has_instant_time) {
    // The files that hold an instant are stamped at it.
    const auto holds_instant = [&plan](std::size_t file) {
      return plan.products[file].reduction.kind == Reduction::Kind::instant;
    };
    times.back().is_for_file = std::not_fn(holds_instant);
    add_time(days(end)).is_for_file = holds_instant;
  }
  if (plan.has_bounds()) add("time_bounds", bytes_of(std::array{days(begin), days(end)}));
  if (plan.has_instant_time) add("time_instant", bytes_of(days(end)));
  const Date now = date_at(clock, interval.end);
  const std::int64_t second = (end % seconds_per_day + seconds_per_day) % seconds_per_day;
  const auto add_count = [&](const char* name, std::int64_t count) {
    add(name, bytes_of(static_cast<std::int32_t>(count)));
  };
  add_count("mcdate", to_ymd(now));
  add_count("mcsec", now.second);
  add_count("mdcur", (end - second) / seconds_per_day);
  add_count("mscur", second);
  add_count("nstep", interval.end);
  add("date_written", wall_clock_text(wall_clock, "%m/%d/%y"))
      .whole.resize(conventions.stamp_length);
  add("time_written", wall_clock_text(wall_clock, "%H:%M:%S"))
      .whole.resize(conventions.stamp_length);
  return times;
}

}  // namespace landio
