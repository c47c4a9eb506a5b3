#include "config/sites.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <optional>

#include "config/text/characters.hpp"
#include "config/text/csv.hpp"
#include "config/values.hpp"
#include "core/errors.hpp"
#include "core/findings.hpp"
#include "core/text.hpp"

namespace landio {
namespace {

using Cells = std::vector<std::string>;

constexpr std::size_t max_title_rows = 50;
constexpr std::size_t max_bad_rows = 20;
constexpr std::size_t max_row_bytes = 1 << 16;

struct Columns {
  char separator = ',';
  std::size_t count = 0;
  std::size_t name = 0;
  std::size_t lat = 0;
  std::size_t lon = 0;
};

// "Latitude (deg N)" becomes "latitudedegn".
std::string letters_of(const std::string& title) {
  std::string letters = to_lower(title);
  std::erase_if(letters, [](char c) { return c < 'a' || c > 'z'; });
  return letters;
}

// Any other unit, such as "lon (W)", would change the meaning.
Cells coordinate_titles(const Cells& stems, const std::string& direction) {
  Cells titles;
  for (const char* owner : {"", "site", "station", "location"}) {
    for (const auto& stem : stems) {
      for (const char* unit : {"", "deg", "degree", "degrees", "dd"}) {
        for (const auto& end : {std::string(), direction.substr(0, 1), direction}) {
          titles.push_back(fmt::format("{}{}{}{}", owner, stem, unit, end));
        }
      }
    }
  }
  return titles;
}

// Earlier titles are preferred.
std::optional<std::size_t> column_titled(const Cells& header, const Cells& titles) {
  for (const auto& title : titles) {
    const auto found = std::ranges::find(header, title);
    if (found != header.end()) return found - header.begin();
  }
  return std::nullopt;
}

std::optional<Columns> columns_of(const CsvRecord& record, const std::string& source) {
  for (const char separator : csv_separators) {
    Cells header = csv_cells(record, separator);
    std::ranges::transform(header, header.begin(), letters_of);
    const auto name =
        column_titled(header, {"name", "sitename", "site", "stationname", "station", "siteid",
                               "stationid", "id", "sitecode", "stationcode", "code"});
    if (!name) continue;
    const auto lat = column_titled(header, coordinate_titles({"lat", "latitude"}, "north"));
    const auto lon = column_titled(header, coordinate_titles({"lon", "long", "longitude"}, "east"));
    if (!lat || !lon) continue;
    for (const std::size_t column : {*name, *lat, *lon}) {
      if (std::ranges::count(header, header[column]) > 1) {
        fail(ErrorKind::config, "{}:{}: two columns are titled {}; rename one", source, record.line,
             header[column]);
      }
    }
    while (header.back().empty()) header.pop_back();
    return Columns{separator, header.size(), *name, *lat, *lon};
  }
  return std::nullopt;
}

// Of rows that are no header, the first with the most cells was most likely meant as one.
void keep_widest(Cells& widest, const CsvRecord& record) {
  for (const char separator : csv_separators) {
    Cells cells = csv_cells(record, separator);
    if (cells.size() > widest.size()) widest = std::move(cells);
  }
}

[[noreturn]] void fail_without_header(const std::string& source, Cells seen) {
  constexpr std::size_t most_shown = 30;
  seen.resize(std::min(seen.size(), most_shown));
  for (auto& title : seen) title = fmt::format("'{}'", printable(title));
  fail(ErrorKind::config,
       "{} has no header row that landio knows; its columns are {}; title three of them name (or "
       "site, station, id, code), lat (or latitude) and lon (or longitude)",
       source, seen.empty() ? "none" : joined(seen, ", "));
}

// No coordinate reaches 1000, so a comma can only be a decimal one.
double degrees_in(const std::string& cell, std::string_view title, double limit) {
  const auto number = number_in(replaced(replaced(cell, ",", "."), "\u2212", "-"));
  if (!number || std::abs(*number) > limit || cell.find_first_of("dD") != std::string::npos) {
    fail(ErrorKind::config, "{} is '{}'; give decimal degrees from {} to {}", title,
         printable(cell), -limit, limit);
  }
  return *number;
}

Site site_in(Cells cells, const Columns& columns) {
  if (cells.size() > columns.count) {
    fail(ErrorKind::config,
         "the row has {} values but the header {}; put quotes around any that holds '{}'",
         cells.size(), columns.count, printable({&columns.separator, 1}));
  }
  cells.resize(columns.count);
  const std::string name = replaced(replaced(cells[columns.name], "\n", " "), "\t", " ");
  if (!is_utf8(name)) {
    fail(ErrorKind::config, "the name '{}' is not UTF-8; save the file as CSV UTF-8",
         printable(name));
  }
  if (name.empty()) {
    fail(ErrorKind::config, "the row has no name; give one, or remove a row of units or notes");
  }
  if (name.size() > 256 || std::ranges::any_of(name, is_control)) {
    fail(ErrorKind::config, "the name is '{}'; give at most 256 bytes without control characters",
         printable(name));
  }
  if (to_lower(name) == "total") fail(ErrorKind::config, "this is a row of totals; remove it");
  return {name, degrees_in(cells[columns.lat], "lat", 90),
          degrees_in(cells[columns.lon], "lon", 360)};
}

}  // namespace

std::vector<Site> parse_sites(std::string_view text, const std::string& source) {
  std::optional<Columns> columns;
  std::vector<Site> sites;
  std::map<std::string, int> lines;
  Findings findings;
  std::size_t titles = 0;
  Cells widest;
  for (const CsvRecord& record : csv_records(text, source)) {
    if (record.text.size() > max_row_bytes) {
      fail(ErrorKind::config,
           "{}:{}: the row is longer than the limit of {} bytes; check its quotes", source,
           record.line, max_row_bytes);
    }
    if (!columns) {
      columns = columns_of(record, source);
      keep_widest(widest, record);
      if (!columns && ++titles > max_title_rows) break;
      continue;
    }
    Cells cells = csv_cells(record, columns->separator);
    while (!cells.empty() && cells.back().empty()) cells.pop_back();
    if (cells.empty()) continue;
    findings.check(fmt::format("{}:{}", source, record.line), [&] {
      sites.push_back(site_in(std::move(cells), *columns));
      const auto [first, is_new] = lines.emplace(sites.back().name, record.line);
      if (!is_new) {
        fail(ErrorKind::config, "the name '{}' is on line {} too; make it unique", first->first,
             first->second);
      }
    });
    if (findings.errors().size() == max_bad_rows) break;
  }
  findings.raise(ErrorKind::config);
  if (!columns) fail_without_header(source, std::move(widest));
  if (sites.empty()) fail(ErrorKind::config, "{} lists no site; add rows below the header", source);
  return sites;
}

}  // namespace landio
