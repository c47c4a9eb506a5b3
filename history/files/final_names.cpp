#include "history/files/final_names.hpp"

#include <algorithm>
#include <cmath>
#include <filesystem>
#include <limits>
#include <map>
#include <set>

#include "config/name_pattern.hpp"
#include "core/errors.hpp"
#include "core/files.hpp"
#include "model/tape_files.hpp"
#include "pio_bridge/serial/serial_file.hpp"

namespace landio {
namespace {

constexpr std::int64_t no_last_step = std::numeric_limits<std::int32_t>::max();

// The `time` of a record, from the end of its interval and that one's seconds.
Date stamp_of(Calendar calendar, const Date& end, std::int64_t length, bool is_at_end) {
  const std::int64_t seconds = to_seconds(calendar, end) - (is_at_end ? 0 : (length + 1) / 2);
  return to_date(calendar, std::max<std::int64_t>(seconds, 0));
}

// A float `time` is too coarse for a name, so it only tells whether it is the middle or the end.
Date stamp_in(const SerialFile& file, std::int64_t record) {
  const Schema& schema = file.schema();
  const auto read = [&](const char* name, std::int64_t at) {
    return file.read_doubles(schema.variables()[schema.variable_id(name)], at, 1).front();
  };
  const auto whole = [&](double value) {
    if (value >= 0 && value < 0x1p31) return static_cast<int>(value);
    fail(ErrorKind::bad_file, "the dates of its records are damaged");
  };
  const Calendar calendar =
      calendar_named(schema.variables()[schema.variable_id("time")].attributes.text("calendar"))
          .value_or(Calendar::gregorian);
  const Date end = from_ymd(whole(read("mcdate", record)), whole(read("mcsec", record)));
  if (!is_valid(calendar, end)) fail(ErrorKind::bad_file, "it has an empty record");
  if (schema.find_variable("time_bounds") == nullptr) return end;
  const double last = read("time_bounds", 2 * record + 1);
  const double days = last - read("time_bounds", 2 * record);
  return stamp_of(calendar, end, std::llround(days * seconds_per_day),
                  last - read("time", record) < days / 4);
}

std::string field_of(const TapePlan& plan, std::size_t series) {
  return plan.settings.split ? plan.products[series].variable.name : "";
}

std::string checked_name(const TapePlan& plan, const NameParts& parts) {
  const Settings& settings = plan.model.settings;
  std::string name = final_name(settings, plan.settings, parts);
  if (!CaseFiles(settings).is_reserved(name.substr(0, name.find('/')))) return name;
  fail(ErrorKind::config, "{} is too like landio's own names; put a folder before it", name);
}

// Steps (begin, end] hold at least one record.
std::string planned_name(const TapePlan& plan, std::size_t series, std::int64_t begin,
                         std::int64_t end) {
  const Timetable& times = plan.timetable;
  const bool is_at_end =
      plan.stamps_the_end || !plan.has_bounds() ||
      (plan.settings.split && plan.products[series].reduction.kind == Reduction::Kind::instant);
  const auto stamp = [&](std::int64_t record) {
    const std::int64_t step = times.nth(record, begin, end);
    const std::int64_t steps = step - times.nth(record - 1, begin, end);
    return stamp_of(plan.clock.calendar, date_at(plan.clock, step), steps * plan.clock.dt.count(),
                    is_at_end);
  };
  return checked_name(plan, {plan.name.in_files(), field_of(plan, series), stamp(1),
                             stamp(times.count(begin, end))});
}

std::string name_by_contents(const TapePlan& plan, const std::string& own_path) {
  const SerialFile file(own_path);
  const auto listed = CaseFiles(plan.model.settings).list(".", {base_name(own_path)});
  NameParts parts{plan.name.in_files(), listed.empty() ? "" : listed.front().field,
                  stamp_in(file, 0), stamp_in(file, file.schema().records() - 1)};
  for (const Attribute& attribute : file.schema().attributes()) {
    if (attribute.type == ValueType::text) parts.attributes[attribute.name] = attribute.bytes;
  }
  return checked_name(plan, parts);
}

// A name has every unit down to its finest, so only neighbours can share one. Any file may be the
// run's last, and hold one record.
void check_dates_tell_files_apart(const TapePlan& plan, std::size_t series) {
  constexpr int files_tried = 400;
  const Timetable& times = plan.timetable;
  std::string before;
  std::int64_t begin = times.origin();
  for (int file = 0; file < files_tried; ++file) {
    const std::int64_t end = times.file_end(0, begin, no_last_step);
    if (times.count(begin, end) == 0 || !is_recordable(plan.clock, end)) return;
    const std::string name = planned_name(plan, series, begin, end);
    if (before == name || before == planned_name(plan, series, begin, times.nth(1, begin, end))) {
      fail(ErrorKind::config,
           "two of the tape's files could take the name {}; add {{first:...}} with a date as fine "
           "as a file is long, or change hist_mfilt",
           before);
    }
    before = name;
    begin = end;
  }
}

bool is_taken(const std::string& path) {
  std::error_code missing_file;
  return std::filesystem::exists(std::filesystem::symlink_status(path, missing_file));
}

void check_free(const Settings& settings, const std::string& path, const std::string& own_path) {
  if (!is_taken(path) || same_file(path, own_path)) return;
  const std::vector<Date> dates = record_dates(own_path);
  if (may_replace(settings, path, own_path) && !dates.empty() && !part_until(path, dates.back()))
    return;
  fail(ErrorKind::io, "{} exists already; move that away, or change hist_file_name", path);
}

// Linking fails if the name is taken, even by another case in this very instant.
void move_finished(const Settings& settings, const std::string& own_path, const std::string& path) {
  make_directories(directory_of(path));
  if (rename_unless_taken(own_path, path)) return;
  check_free(settings, path, own_path);
  rename_file(own_path, path);
  remove_file(own_path);  // Renaming does nothing if both names are links to one file.
}

}  // namespace

std::vector<std::string> final_paths(const TapePlan& plan, std::int64_t begin, std::int64_t end) {
  if (plan.settings.file_name.empty() || plan.timetable.count(begin, end) == 0) return {};
  std::vector<std::string> paths(plan.series());
  for (std::size_t s = 0; s < paths.size(); ++s)
    paths[s] = path_in(plan.model.settings.output_dir, planned_name(plan, s, begin, end));
  return paths;
}

std::vector<std::string> final_paths(const TapePlan& plan, std::int64_t begin) {
  if (plan.settings.file_name.empty()) return {};
  return final_paths(plan, begin, plan.timetable.file_end(0, begin, no_last_step));
}

void check_final_names(const TapePlans& plans, Findings& findings) {
  if (!findings.errors().empty()) return;
  std::map<std::string, TapeName> takers;
  for (const TapePlan& plan : plans) {
    if (plan.settings.file_name.empty()) continue;
    const std::string key = fmt::format("hist_file_name({})", plan.name.number);
    findings.check(located(place_of(plan.settings.places, "hist_file_name"), key), [&] {
      const Date& date = plan.model.clock.start;
      std::set<bool> stamps_tried;
      for (std::size_t s = 0; s < plan.series(); ++s) {
        const auto [other, is_new] = takers.emplace(
            checked_name(plan, {plan.name.in_files(), field_of(plan, s), date, date}), plan.name);
        if (!is_new && other->second == plan.name) {
          fail(ErrorKind::config, "all fields would take the name {}; add {{field}}", other->first);
        }
        if (!is_new) {
          fail(ErrorKind::config,
               "tapes {} and {} could both take the name {}; add {{tape}}, or an attribute in "
               "which they differ",
               other->second, plan.name, other->first);
        }
        const bool is_instant =
            plan.settings.split && plan.products[s].reduction.kind == Reduction::Kind::instant;
        if (stamps_tried.insert(is_instant).second) check_dates_tell_files_apart(plan, s);
      }
    });
  }
}

// Such a job writes the case's later files again.
bool may_replace(const Settings& settings, const std::string& path, const std::string& own_path) {
  return (settings.overwrite || settings.start_type == StartType::continue_run) &&
         own_name_in(path) == base_name(own_path);
}

std::vector<std::string> give_final_names(const TapePlan& plan,
                                          const std::vector<std::string>& own_paths,
                                          std::vector<std::string>& warnings) {
  const Settings& settings = plan.model.settings;
  const auto or_leave = [&](const std::string& own_path, const std::function<void()>& action) {
    if (const auto error = attempt(action))
      warnings.push_back(fmt::format("{} keeps its name: {}", own_path, error->what()));
  };
  std::map<std::string, std::string> names;
  std::set<std::string> wanted;
  for (const std::string& own_path : own_paths) {
    if (!file_exists(own_path)) continue;  // It was archived meanwhile.
    or_leave(own_path, [&] {
      const std::string name = name_by_contents(plan, own_path);
      check_free(settings, path_in(settings.output_dir, name), own_path);
      if (!wanted.insert(name).second)
        fail(ErrorKind::config, "another file takes {}; change hist_file_name", name);
      names[base_name(own_path)] = name;
    });
  }
  const auto unlisted = attempt([&] { NameList::add(CaseFiles(settings).name_list(), names); });
  std::vector<std::string> paths = own_paths;
  for (std::string& path : paths) {
    const auto name = names.find(base_name(path));
    if (name == names.end()) continue;
    or_leave(path, [&] {
      if (unlisted) throw Error(*unlisted);
      move_finished(settings, path, path_in(settings.output_dir, name->second));
      path = path_in(settings.output_dir, name->second);
    });
  }
  return paths;
}

}  // namespace landio
