#pragma once

#include <array>
#include <cstddef>
#include <string_view>

#include "core/format_words.hpp"

namespace landio {

/// Coarsest first.
inline constexpr std::array<Level, 5> subgrid_levels{Level::gridcell, Level::topounit,
                                                     Level::landunit, Level::column, Level::pft};

/// A level with more distinct type codes is taken to use them as ids.
inline constexpr int max_type_codes = 1000;

/// One T for each of subgrid_levels.
template <class T>
struct PerLevel {
  std::array<T, subgrid_levels.size()> items{};

  T& operator[](Level level) { return items.at(static_cast<std::size_t>(level)); }
  const T& operator[](Level level) const { return items.at(static_cast<std::size_t>(level)); }
};

/// For messages.
constexpr std::string_view name_of(Level level) {
  return format_word(level);
}

}  // namespace landio
