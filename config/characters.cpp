#include "config/characters.hpp"

#include <fmt/core.h>
#include <iconv.h>

namespace landio {

bool is_utf8(std::string_view text) {
  std::string input(text);
  std::string output(4 * text.size(), '\0');
  char* from = input.data();
  char* to = output.data();
  std::size_t unread = input.size();
  std::size_t room = output.size();
  iconv_t converter = iconv_open("WCHAR_T", "UTF-8");
  iconv(converter, &from, &unread, &to, &room);
  iconv_close(converter);
  return unread == 0;
}

bool is_control(char c) {
  return static_cast<unsigned char>(c) < ' ' || c == '\x7F';
}

std::string with_line_feeds(std::string_view text) {
  using namespace std::string_view_literals;
  std::string result(text);
  for (auto at = text.find('\r'); at != std::string_view::npos; at = text.find('\r', at + 1)) {
    const std::string_view rest = text.substr(at + 1);
    if (!rest.starts_with('\n') && !rest.starts_with("\0\n"sv)) result[at] = '\n';
  }
  return result;
}

std::string printable(std::string_view text) {
  constexpr std::size_t longest = 200;
  const std::string_view head = text.substr(0, longest);
  const bool valid = is_utf8(head);
  std::string shown;
  for (const char c : head) {
    const auto byte = static_cast<unsigned char>(c);
    const bool escape = is_control(c) || (!valid && byte > 0x7F);
    shown += escape ? fmt::format("\\x{:02X}", byte) : std::string(1, c);
  }
  return text.size() > longest ? shown + "..." : shown;
}

}  // namespace landio
