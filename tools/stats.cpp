#include "tools/stats.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <map>

#include "core/calendar.hpp"
#include "core/errors.hpp"
#include "core/files.hpp"
#include "pio_bridge/schema/scaling.hpp"
#include "restart/sets/restart_set.hpp"
#include "tools/netcdf_files.hpp"
#include "tools/print_findings.hpp"
#include "tools/progress.hpp"
#include "tools/record_log.hpp"
#include "tools/verify.hpp"

namespace landio {
namespace {

struct FieldStats {
  std::string units;
  double least = std::numeric_limits<double>::infinity();
  double greatest = -std::numeric_limits<double>::infinity();
  long double sum = 0;  // It holds any sum of doubles.
  std::int64_t finite = 0;
  std::int64_t missing = 0;
  std::int64_t not_finite = 0;
  std::string first_not_finite;

  void add(double value) {
    least = std::min(least, value);
    greatest = std::max(greatest, value);
    sum += value;
    ++finite;
  }
};

/// Files whose paths differ only in their dates.
struct Series {
  std::int64_t files = 0;
  std::int64_t records = 0;
  std::map<std::string, FieldStats> fields;
};

// With a star for the last date in its name: a year, and the digits and joints after that.
std::string series_of(const std::string& path) {
  constexpr const char* digits = "0123456789";
  constexpr std::size_t year_digits = 4;
  std::string series = path;
  std::size_t at = path.rfind('/') + 1;
  while ((at = path.find_first_of(digits, at)) != std::string::npos) {
    const bool is_year = path.find_first_not_of(digits, at) - at >= year_digits;
    const std::size_t end = path.find_first_not_of(is_year ? "0123456789-_" : digits, at);
    if (is_year) series = path.substr(0, at) + "*" + path.substr(std::min(end, path.size()));
    at = end;
  }
  return series;
}

// Nothing if the file lacks such a variable, or that record's value.
std::optional<double> count_at(const SerialFile& file, const char* name, std::int64_t record) {
  const Schema& schema = file.schema();
  const Variable* variable = schema.find_variable(name);
  if (variable == nullptr || !schema.has_records(*variable) || record < 0) return std::nullopt;
  const double value = file.read_doubles(*variable, record, 1).front();
  return value >= 0 && value < 0x1p31 ? std::optional(value) : std::nullopt;
}

std::string describe_record(const SerialFile& file, const Variable& variable, std::int64_t record) {
  std::string name = base_name(file.path());
  if (!file.schema().has_records(variable)) return name;
  const auto date = count_at(file, "mcdate", record);
  const auto second = count_at(file, "mcsec", record);
  std::string text = fmt::format("record {} of {}", record + 1, name);
  if (!date || !second) return text;
  return fmt::format("{}, ending {}", text,
                     to_text(from_ymd(static_cast<int>(*date), static_cast<int>(*second))));
}

template <class T>
void add_values(const SerialFile& file, const Variable& variable, std::int64_t first,
                std::int64_t count, FieldStats& stats) {
  std::vector<T> stored(count);
  file.read(variable, first, count, stored.data());
  const Scaling scaling(variable);
  const bool nan_is_fill = std::isnan(variable.attributes.number("_FillValue").value_or(0));
  for (std::int64_t i = 0; i < count; ++i) {
    const auto value = scaling.value_of(static_cast<double>(stored[i]));
    if (!value || (nan_is_fill && std::isnan(*value))) {
      ++stats.missing;
    } else if (std::isfinite(*value)) {
      stats.add(*value);
    } else if (++stats.not_finite == 1) {
      stats.first_not_finite =
          describe_record(file, variable, (first + i) / file.schema().values_per_record(variable));
    }
  }
}

// Of a file that is no history file, all variables of numbers, or else none.
std::vector<const Variable*> fields_of(const Schema& schema, bool takes_any_file) {
  std::vector<const Variable*> fields;
  std::vector<const Variable*> numbers;
  for (const Variable& variable : schema.variables()) {
    if (variable.type == ValueType::text || variable.type == ValueType::string) continue;
    (is_tape_field(schema, variable) ? fields : numbers).push_back(&variable);
  }
  return fields.empty() && takes_any_file ? numbers : fields;
}

void add_file(const SerialFile& file, const std::vector<const Variable*>& fields, Series& series,
              const std::function<void(double)>& on_progress) {
  constexpr std::int64_t piece_values = 1 << 19;
  const Schema& schema = file.schema();
  std::int64_t records = schema.records();
  const Variable* steps = schema.find_variable("nstep");
  if (records > 0 && steps != nullptr && schema.has_records(*steps) &&
      !count_at(file, "nstep", records - 1)) {
    --records;  // A job is writing that one.
  }
  for (std::size_t f = 0; f < fields.size(); ++f) {
    const Variable& field = *fields[f];
    FieldStats& stats = series.fields[field.name];
    stats.units = field.attributes.text("units");
    const std::int64_t values =
        schema.values_per_record(field) * (schema.has_records(field) ? records : 1);
    for (std::int64_t first = 0; first < values; first += piece_values) {
      with_value_type(field.type, [&]<class T>(T) {
        add_values<T>(file, field, first, std::min(piece_values, values - first), stats);
      });
      on_progress(
          (static_cast<double>(f) + static_cast<double>(first) / static_cast<double>(values)) /
          static_cast<double>(fields.size()));
    }
  }
  ++series.files;
  series.records += records;
}

void print_series(const std::string& name, const Series& series) {
  fmt::print("{}: {} in {}\n", name, counted(series.records, "record"),
             counted(series.files, "file"));
  std::size_t width = std::string_view("field").size();
  for (const auto& entry : series.fields) width = std::max(width, entry.first.size());
  const auto print_row = [&](const auto&... cells) {
    const std::string row = fmt::format(
        fmt::runtime("  {1:<{0}} {2:>14} {3:>14} {4:>14} {5:>11} {6:>11}  {7}"), width, cells...);
    fmt::print("{}\n", row.substr(0, row.find_last_not_of(' ') + 1));
  };
  print_row("field", "least", "mean", "greatest", "missing", "non-finite", "units");
  for (const auto& entry : series.fields) {
    const FieldStats& stats = entry.second;
    const auto shown = [&](long double value) {
      return stats.finite > 0 ? fmt::format("{:.7g}", static_cast<double>(value)) : "-";
    };
    print_row(entry.first, shown(stats.least),
              shown(stats.sum / std::max<std::int64_t>(stats.finite, 1)), shown(stats.greatest),
              stats.missing, stats.not_finite,
              stats.units + (stats.not_finite > 0 ? "  first in " + stats.first_not_finite : ""));
  }
}

}  // namespace

int show_stats(const std::string& path) {
  const bool is_folder = is_directory(path);
  const std::vector<std::string> names =
      is_folder ? netcdf_files_under(path)
                : std::vector{is_pointer(path) ? read_pointer(path) : path};
  std::map<std::string, Series> all;
  Findings findings;
  Progress progress;
  for (std::size_t n = 0; n < names.size(); ++n) {
    findings.check("", [&] {
      const SerialFile file(is_folder ? path_in(path, names[n]) : names[n], 0);
      const auto fields = fields_of(file.schema(), !is_folder);
      if (fields.empty()) return;
      add_file(file, fields, all[is_folder ? series_of(names[n]) : names[n]], [&](double share) {
        progress.show(names[n],
                      (static_cast<double>(n) + share) / static_cast<double>(names.size()));
      });
    });
  }
  progress.clear();
  if (all.empty() && findings.errors().empty()) {
    fail(ErrorKind::bad_file, "{} holds no {}; give a run's folder, or one of its files", path,
         is_folder ? "history files" : "numbers");
  }
  for (const auto& [name, series] : all) print_series(name, series);
  return print_findings(findings);
}

}  // namespace landio
