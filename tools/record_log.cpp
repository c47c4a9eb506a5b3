#include "tools/record_log.hpp"

#include <algorithm>
#include <cmath>

#include "config/values.hpp"
#include "core/calendar.hpp"
#include "core/errors.hpp"
#include "core/files.hpp"
#include "model/tape_files.hpp"

namespace landio {
namespace {

// "hour_3" gives "every 3 hours, ". ELM's own files do not tell.
std::string period_of(const Schema& schema) {
  const std::string text = schema.attributes().text("time_period_freq");
  const std::size_t bar = text.find('_');
  const auto count = whole_number_in(text.substr(bar + 1));
  return count ? fmt::format("every {}, ", counted(*count, text.substr(0, bar))) : "";
}

const Variable& time_variable(const Schema& schema, const char* name, std::int64_t per_record) {
  const Variable* variable = schema.find_variable(name);
  if (variable == nullptr || !schema.has_records(*variable) ||
      schema.values_per_record(*variable) != per_record)
    fail(ErrorKind::bad_file, "it lacks a history file's variable '{}'", name);
  return *variable;
}

}  // namespace

bool is_tape_field(const Schema& schema, const Variable& variable) {
  return schema.has_records(variable) && variable.attributes.find("cell_methods") != nullptr;
}

void RecordLog::add(const std::string& path) {
  const auto error = attempt([&] {
    bytes_ += file_size(path);
    ++files_;
    add_records(SerialFile(path, 0));
  });
  if (!error || !file_exists(path)) return;
  const std::string why = error->what();
  remarks_.push_back(why.find(path) != std::string::npos ? why : path + ": " + why);
}

void RecordLog::add_records(const SerialFile& file) {
  const Schema& schema = file.schema();
  std::int64_t records = schema.records();
  const auto read = [&](const char* name, std::int64_t per_record = 1) {
    return file.read_doubles(time_variable(schema, name, per_record), 0, records * per_record, -1);
  };
  if (records > 0 && read("nstep").back() < 0) --records;  // A job is writing that one.
  if (file.classic()) check_length(file.path(), *file.classic(), records);
  const Calendar calendar =
      calendar_named(time_variable(schema, "time", 1).attributes.text("calendar"))
          .value_or(Calendar::gregorian);
  const auto dates = read("mcdate");
  const auto seconds = read("mcsec");
  const bool has_bounds = schema.find_variable("time_bounds") != nullptr;
  const auto bounds = has_bounds ? read("time_bounds", 2) : std::vector<double>(2 * records);
  const auto whole = [](double x) { return x >= 0 && x < 0x1p31 ? static_cast<int>(x) : 0; };
  std::int64_t empty = 0;
  for (std::int64_t r = 0; r < records; ++r) {
    const Date end = from_ymd(whole(dates[r]), whole(seconds[r]));
    const double length = (bounds[2 * r + 1] - bounds[2 * r]) * seconds_per_day;
    if (!is_valid(calendar, end) || !(length >= 0 && length < 0x1p53)) {
      ++empty;
      continue;
    }
    const std::int64_t begin = to_seconds(calendar, end) - std::llround(length);
    // Instants have no gaps between them.
    const bool follows = !has_bounds && begin_ && is_before(end_, end);
    add_interval(follows ? end_ : to_date(calendar, std::max<std::int64_t>(begin, 0)), end);
  }
  if (empty > 0)
    remarks_.push_back(fmt::format("{} has {}", file.path(), counted(empty, "empty record")));
  period_ = period_of(schema);
  utc_offset_ = utc_offset_of(schema);
  fields_ = std::ranges::count_if(schema.variables(),
                                  [&](const Variable& v) { return is_tape_field(schema, v); });
}

void RecordLog::add_interval(const Date& begin, const Date& end) {
  if (!begin_) {
    begin_ = begin;
  } else if (is_before(end_, begin)) {
    remarks_.push_back(fmt::format("gap from {} to {}", to_text(end_), to_text(begin)));
  } else if (is_before(begin, end_)) {
    remarks_.push_back(fmt::format("overlap from {} to {}", to_text(begin), to_text(end_)));
  }
  end_ = end;
  ++records_;
}

std::string RecordLog::summary() const {
  return fmt::format("{}{} in {}{}{}", period_, counted(records_, "record"),
                     counted(files_, "file"),
                     begin_ ? fmt::format(", from {} to {}", to_text(*begin_), to_text(end_)) : "",
                     utc_offset_ != 0 ? " in UTC" + zone_word(utc_offset_) : "");
}

}  // namespace landio
