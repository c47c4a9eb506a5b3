#include "model/tape_files.hpp"

#include <algorithm>
#include <cmath>

#include "core/calendar.hpp"
#include "core/errors.hpp"
#include "core/files.hpp"
#include "core/text.hpp"
#include "pio_bridge/serial/serial_file.hpp"

namespace landio {
namespace {

Date in_utc(const Schema& history, const Date& local) {
  const std::int32_t offset = utc_offset_of(history);
  const Variable* time = history.find_variable("time");
  if (offset == 0 || time == nullptr) return local;
  const Calendar calendar =
      calendar_named(time->attributes.text("calendar")).value_or(Calendar::gregorian);
  return is_valid(calendar, local) ? add_seconds(calendar, local, -offset) : local;
}

}  // namespace

void record_progress(Schema& history_restart, const TapeProgress& progress) {
  Attributes& attributes = history_restart.attributes();
  const auto& open = progress.open;
  attributes.set({"landio_interval_begin_step", static_cast<double>(progress.interval_begin)});
  attributes.set({"landio_ntimes", static_cast<std::int32_t>(open ? open->records : 0)});
  if (!open) return;
  std::string names;
  for (const auto& path : open->paths) names += (names.empty() ? "" : "\n") + base_name(path);
  attributes.set_text("landio_history_file", names);
  attributes.set({"landio_last_record_step", static_cast<double>(open->last_step)});
}

bool is_history_restart(const Schema& schema) {
  return schema.attributes().find("landio_ntimes") != nullptr;
}

TapeProgress progress_in(const Schema& history_restart, const std::string& directory) {
  const Attributes& attributes = history_restart.attributes();
  const auto number = [&](const char* name) {
    return static_cast<std::int64_t>(attributes.number(name).value_or(0));
  };
  TapeProgress progress{number("landio_interval_begin_step"), std::nullopt,
                        attributes.find(no_files_attribute) == nullptr};
  if (number("landio_ntimes") == 0) return progress;
  progress.open = {{}, number("landio_ntimes"), number("landio_last_record_step")};
  auto names = stream_of(attributes.text("landio_history_file") + "\n");
  for (std::string name; std::getline(names, name);) {
    progress.open->paths.push_back(path_in(directory, base_name(name)));
  }
  return progress;
}

OpenHistory where_now(OpenHistory open, const NameList& names) {
  for (std::string& path : open.paths) path = names.where_is(path);
  return open;
}

void check_open_history(const OpenHistory& open) {
  const std::string remedy = "put that file back, or start a branch run, which opens new files";
  for (const std::string& path : open.paths) {
    if (!file_exists(path)) {
      fail(ErrorKind::io,
           "the part-filled history file {} is missing, with the {} records that the "
           "restart counts on; {}",
           path, open.records, remedy);
    }
    // A kill may have cut a later record short, which is no damage.
    const SerialFile file(path, open.records);
    const Variable* steps = file.schema().find_variable("nstep");
    if (steps == nullptr || file.schema().records() < open.records ||
        file.read_doubles(*steps, open.records - 1, 1).front() !=
            static_cast<double>(open.last_step)) {
      fail(ErrorKind::bad_file,
           "the part-filled history file {} does not hold the {} records, up to "
           "step {}, that the restart counts on; {}",
           path, open.records, open.last_step, remedy);
    }
  }
}

bool is_lookalike(const CaseFile& file) {
  if (file.path != file.own_path) return !is_renamed(file.path, file.own_path);
  if (file.field.empty()) return false;
  bool is_marked = false;
  attempt([&] {
    const SerialFile found(file.path, 0);
    is_marked = found.schema().attributes().find(split_attribute) != nullptr &&
                found.schema().find_variable(file.field) != nullptr;
  });
  return !is_marked;
}

std::int32_t utc_offset_of(const Schema& history) {
  const double hours = history.attributes().number(utc_offset_attribute).value_or(0);
  return std::abs(hours) < 24 ? static_cast<std::int32_t>(hours * 3600) : 0;
}

Date utc_date_of(const CaseFile& file) {
  Date date = file.date;
  attempt([&] { date = in_utc(SerialFile(file.path, 0).schema(), date); });
  return date;
}

std::vector<Date> record_dates(const std::string& path) {
  std::vector<Date> ends;
  attempt([&] {
    const SerialFile file(path, 0);
    const Schema& schema = file.schema();
    const auto read = [&](const char* name) {
      return file.read_doubles(schema.variables()[schema.variable_id(name)], 0, schema.records());
    };
    const auto dates = read("mcdate");
    const auto seconds = read("mcsec");
    for (std::size_t r = 0; r < dates.size(); ++r)
      ends.push_back(
          in_utc(schema, from_ymd(static_cast<int>(dates[r]), static_cast<int>(seconds[r]))));
  });
  return ends;
}

std::optional<OpenHistory> part_until(const std::string& path, const Date& now) {
  const std::vector<Date> ends = record_dates(path);
  const auto later =
      std::ranges::find_if(ends, [&](const Date& end) { return is_before(now, end); });
  if (later == ends.end()) return std::nullopt;
  return OpenHistory{{path}, later - ends.begin()};
}

}  // namespace landio
