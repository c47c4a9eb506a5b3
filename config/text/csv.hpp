#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace landio {

inline constexpr std::string_view csv_separators = ",;\t|";

/// One row, which may span lines inside quotes.
struct CsvRecord {
  std::string text;
  int line = 0;
};

/// Leaves out blank lines. Throws a config error if a quote is never closed.
std::vector<CsvRecord> csv_records(std::string_view bytes, const std::string& source);
/// Trimmed and unquoted. `separator` is one of csv_separators.
std::vector<std::string> csv_cells(const CsvRecord& record, char separator);

}  // namespace landio
