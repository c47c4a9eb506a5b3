#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

namespace landio {

/// The search is slow, so callers stop suggesting names after this many errors.
inline constexpr std::size_t max_suggestions = 100;

/// Swapping two neighbours is one edit.
std::size_t edit_distance(const std::string& a, const std::string& b);

/// The name that the fewest edits turn `typed` into, ignoring case. Empty if there are no names.
std::string nearest_name(std::string_view typed, const std::vector<std::string>& names);

}  // namespace landio
