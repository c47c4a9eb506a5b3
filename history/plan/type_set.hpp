#pragma once

#include <algorithm>
#include <optional>
#include <string>
#include <vector>

#include "config/catalogue/catalogue.hpp"
#include "config/define/groups.hpp"

namespace landio {

/// A group, with the host's names turned into codes.
struct TypeSet {
  std::string name;
  Level level = Level::landunit;  ///< The finest that it names. Its points are of that level.
  PerLevel<std::optional<CodeRanges>> codes{};  ///< Rising, and apart from each other.

  /// `code_on(level)` gives a point's type, or its ancestor's.
  [[nodiscard]] bool holds(const auto& code_on) const {
    return std::ranges::all_of(subgrid_levels, [&](Level on) {
      return !codes[on] || std::ranges::any_of(*codes[on], [code = code_on(on)](const auto& range) {
        return range.first <= code && code <= range.second;
      });
    });
  }
  friend bool operator==(const TypeSet& a, const TypeSet& b) {
    return a.codes.items == b.codes.items;
  }
};

/// Such as "pft 1-8 12". This is part of the restart's format.
std::string format_word(const TypeSet& set);

TypeSet type_set_of(const TypeGroup& group, const Catalogue& catalogue);
/// Throws a config error unless the model has the group's levels, and a type for each pattern.
void check_group(const TypeGroup& group, const Catalogue& catalogue);

}  // namespace landio
