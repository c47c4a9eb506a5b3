#include "config/text/csv.hpp"

#define CSV_IO_NO_THREAD
#include <limits>  // The parser's header needs it first.
// clang-format off
#include <csv.h>
// clang-format on

#include <algorithm>

#include "config/text/characters.hpp"
#include "core/errors.hpp"
#include "core/text.hpp"

namespace landio {
namespace {

constexpr std::size_t max_rows = 1'000'000;

template <char separator>
using Quoting = io::double_quote_escape<separator, '"'>;

template <char separator>
std::vector<std::string> cells_between(const std::string& record) {
  std::vector<std::string> cells;
  for (const char* next = record.c_str();; ++next) {
    const char* end = Quoting<separator>::find_next_column_end(next);
    std::string cell(trimmed({next, end}));
    char* first = cell.data();
    char* last = first + cell.size();
    Quoting<separator>::unescape(first, last);
    cells.emplace_back(trimmed({first, last}));
    next = end;
    if (*next == '\0') return cells;
  }
}

// Two stray quotes would otherwise join the rows between them into one cell.
bool has_stray_quote(std::string_view record) {
  bool inside = false;
  char before = ',';
  for (const char c : record) {
    const bool may_open = before == '"' || csv_separators.find(before) != std::string_view::npos;
    if (c == '"' && !inside && !may_open) return true;
    if (c == '"') inside = !inside;
    if (c != ' ') before = c;
  }
  return false;
}

}  // namespace

std::vector<CsvRecord> csv_records(std::string_view bytes, const std::string& source) {
  const std::string text = replaced(plain_text(bytes, source), no_break_space, " ") + '\n';
  std::vector<CsvRecord> records;
  int line = 1;
  try {
    for (const char* next = text.c_str(); *next != '\0'; ++next, ++line) {
      const std::string_view record(next, Quoting<'\n'>::find_next_column_end(next));
      const auto breaks = static_cast<int>(std::ranges::count(record, '\n'));
      if (breaks > 0 && has_stray_quote(record)) throw io::error::escaped_string_not_closed();
      if (!trimmed(record).empty()) records.push_back({std::string(record), line});
      if (records.size() > max_rows) {
        fail(ErrorKind::config, "{} has more than the limit of {} rows; list fewer", source,
             max_rows);
      }
      line += breaks;
      next += record.size();
    }
  } catch (const io::error::escaped_string_not_closed&) {
    fail(ErrorKind::config, "{}:{}: a double quote is never closed; close or remove it", source,
         line);
  }
  return records;
}

std::vector<std::string> csv_cells(const CsvRecord& record, char separator) {
  if (separator == ';') return cells_between<';'>(record.text);
  if (separator == '\t') return cells_between<'\t'>(record.text);
  if (separator == '|') return cells_between<'|'>(record.text);
  return cells_between<','>(record.text);
}

}  // namespace landio
