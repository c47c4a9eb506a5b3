#include "config/text/characters.hpp"

#include <iconv.h>

#include "core/errors.hpp"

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

std::string plain_text(std::string_view bytes, const std::string& source) {
  if (bytes.find('\0') != std::string_view::npos) {
    fail(ErrorKind::config,
         "{} holds NUL bytes, as UTF-16 and binary files do; save it as UTF-8 text", source);
  }
  if (bytes.starts_with("\xEF\xBB\xBF")) bytes.remove_prefix(3);
  return replaced(replaced(bytes, "\r\n", "\n"), "\r", "\n");
}

std::string replaced(std::string_view text, std::string_view from, std::string_view to) {
  std::string result;
  for (auto at = text.find(from); at != std::string_view::npos; at = text.find(from)) {
    result.append(text.substr(0, at)).append(to);
    text.remove_prefix(at + from.size());
  }
  return result.append(text);
}

std::string printable(std::string_view text) {
  constexpr std::size_t longest = 200;
  const std::string quoted = fmt::format("{:?}", text.substr(0, longest));
  const std::string shown = quoted.substr(1, quoted.size() - 2);
  return text.size() > longest ? shown + "..." : shown;
}

}  // namespace landio
