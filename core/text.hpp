#pragma once

#include <sstream>
#include <string>
#include <string_view>
#include <vector>

namespace landio {

std::string to_lower(std::string_view text);
/// Without leading and trailing ASCII white space.
std::string_view trimmed(std::string_view text);
/// For messages.
std::string joined(const std::vector<std::string>& parts, std::string_view separator);
/// Unlike a plain stream, it does not take a lack of memory for the text's end.
std::istringstream stream_of(const std::string& text);
/// A list for a message, such as "a, b and 5 more".
std::string first_few(std::vector<std::string> names);

/// Names of fields, state and axes: a letter or digit, then up to 127 of those or `_ . + -`.
/// Stricter than NetCDF, so that suffixes fit and every reader takes them.
bool is_valid_name(std::string_view name);

}  // namespace landio
