#include "config/text/csv.hpp"

#include <algorithm>

#include "config/text/characters.hpp"
#include "core/errors.hpp"
#include "core/text.hpp"

namespace landio {
namespace {

constexpr std::size_t max_rows = 1'000'000;

// The length of `text` up to its first `separator` outside double quotes, or else all of it.
std::size_t length_before(char separator, std::string_view text) {
  bool inside = false;
  const auto ends = [&](char c) {
    if (c == '"') inside = !inside;
    return c == separator && !inside;
  };
  return std::find_if(text.begin(), text.end(), ends) - text.begin();
}

std::string unquoted(std::string_view cell) {
  if (cell.size() < 2 || cell.front() != '"' || cell.back() != '"') return std::string(cell);
  return replaced(cell.substr(1, cell.size() - 2), "\"\"", "\"");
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
  for (std::string_view rest = text; !rest.empty(); ++line) {
    const std::string_view record = rest.substr(0, length_before('\n', rest));
    const auto breaks = static_cast<int>(std::ranges::count(record, '\n'));
    if (record.size() == rest.size() || (breaks > 0 && has_stray_quote(record))) {
      fail(ErrorKind::config, "{}:{}: a double quote is never closed; close or remove it", source,
           line);
    }
    if (!trimmed(record).empty()) records.push_back({std::string(record), line});
    if (records.size() > max_rows) {
      fail(ErrorKind::config, "{} has more than the limit of {} rows; list fewer", source,
           max_rows);
    }
    line += breaks;
    rest.remove_prefix(record.size() + 1);
  }
  return records;
}

std::vector<std::string> csv_cells(const CsvRecord& record, char separator) {
  std::vector<std::string> cells;
  for (std::string_view rest = record.text;;) {
    const std::size_t length = length_before(separator, rest);
    cells.emplace_back(trimmed(unquoted(trimmed(rest.substr(0, length)))));
    if (length == rest.size()) return cells;
    rest.remove_prefix(length + 1);
  }
}

}  // namespace landio
