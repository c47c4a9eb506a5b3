#pragma once

#include <string>
#include <string_view>

namespace landio {

inline constexpr std::string_view no_break_space = "\xC2\xA0";

bool is_utf8(std::string_view text);
bool is_control(char c);
/// Text without a UTF-8 byte-order mark and with Unix line ends. Throws a config error, which
/// names `source`, if it holds NUL bytes.
std::string plain_text(std::string_view bytes, const std::string& source);
std::string replaced(std::string_view text, std::string_view from, std::string_view to);
/// A user's text, made short and safe enough to go into a message.
std::string printable(std::string_view text);

}  // namespace landio
