#pragma once

#include <array>
#include <cstddef>
#include <string_view>

#include "landio/array.hpp"

namespace landio {

/// Coarsest first.
inline constexpr std::array<Level, 5> subgrid_levels{Level::gridcell, Level::topounit,
                                                     Level::landunit, Level::column, Level::pft};

/// One T for each of subgrid_levels.
template <class T>
struct PerLevel {
  std::array<T, subgrid_levels.size()> items{};

  T& operator[](Level level) { return items.at(static_cast<std::size_t>(level)); }
  const T& operator[](Level level) const { return items.at(static_cast<std::size_t>(level)); }
};

/// Also the level's dimension in files.
constexpr std::string_view name_of(Level level) {
  constexpr std::array<std::string_view, 6> names{"gridcell", "topounit", "landunit",
                                                  "column",   "pft",      "global"};
  return names.at(static_cast<std::size_t>(level));
}

}  // namespace landio
