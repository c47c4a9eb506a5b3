#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "core/findings.hpp"

namespace landio {

/// `repeat` times one value, as in `3*1`.
struct NamelistValue {
  std::string text{};  ///< Without its quotes.
  bool quoted = false;
  std::int64_t repeat = 1;
  int line = 0;

  /// Fortran's null value, which leaves its element as it was.
  [[nodiscard]] bool is_null() const { return !quoted && text.empty(); }
};

struct Assignment {
  std::string name{};                   ///< In lower case, with any `%component`.
  std::vector<std::string> brackets{};  ///< What stands in each pair of parentheses after it.
  bool appends = false;                 ///< `+=`
  std::vector<NamelistValue> values{};
  int line = 0;
};

struct Namelist {
  std::vector<Assignment> assignments;  ///< Of all groups, in order.
  bool has_groups = false;              ///< Whether it has the `&group ... /` wrapper.
};

/// Throws a config error at the first mistake of syntax. Warns of settings outside all groups.
Namelist parse_namelist(std::string_view text, const std::string& source, Findings& findings);

}  // namespace landio
