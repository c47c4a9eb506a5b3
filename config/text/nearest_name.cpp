#include "config/text/nearest_name.hpp"

#include <algorithm>
#include <numeric>

#include "core/text.hpp"

namespace landio {
namespace {

// Swapping two neighbours is one edit.
std::size_t edit_distance(const std::string& a, const std::string& b) {
  std::vector<std::size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  auto above = row;
  auto two_above = row;
  for (std::size_t i = 1; i <= a.size(); ++i) {
    two_above.swap(above);
    above.swap(row);
    row[0] = i;
    for (std::size_t j = 1; j <= b.size(); ++j) {
      row[j] =
          std::min({above[j] + 1, row[j - 1] + 1, above[j - 1] + (a[i - 1] == b[j - 1] ? 0 : 1)});
      if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1]) {
        row[j] = std::min(row[j], two_above[j - 2] + 1);
      }
    }
  }
  return row.back();
}

}  // namespace

std::string nearest_name(std::string_view typed, const std::vector<std::string>& names) {
  const std::string lower = to_lower(typed.substr(0, 128));
  std::string nearest;
  const std::size_t most_slips = lower.size() > 5 ? 2 : 1;
  std::size_t least = most_slips + 1;
  for (const auto& name : names) {
    const std::size_t distance = edit_distance(lower, to_lower(name));
    if (distance < least) {
      least = distance;
      nearest = name;
    }
  }
  return nearest;
}

std::string suggesting(std::string_view lead, const std::string& name, std::string_view otherwise) {
  return name.empty() ? std::string(otherwise) : std::string(lead) + name;
}

}  // namespace landio
