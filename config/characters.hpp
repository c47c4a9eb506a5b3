#pragma once

#include <string>
#include <string_view>

namespace landio {

inline constexpr std::string_view no_break_space = "\xC2\xA0";

bool is_utf8(std::string_view text);
bool is_control(char c);
/// Turns each carriage return that ends a line alone into a line feed.
std::string with_line_feeds(std::string_view text);
/// A user's text, made short and safe enough to go into a message.
std::string printable(std::string_view text);

}  // namespace landio
