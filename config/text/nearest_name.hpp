#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

namespace landio {

/// The search is slow, so callers stop suggesting names after this many errors.
inline constexpr std::size_t max_suggestions = 100;

/// The name that the fewest edits turn `typed` into, ignoring case. Empty if none is so close that
/// `typed` could be a slip for it.
std::string nearest_name(std::string_view typed, const std::vector<std::string>& names);

/// For a message: `lead` and the name, or `otherwise` if the name is empty.
std::string suggesting(std::string_view lead, const std::string& name, std::string_view otherwise);

}  // namespace landio
