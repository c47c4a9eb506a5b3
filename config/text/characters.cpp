#include "config/text/characters.hpp"

#include <algorithm>
#include <locale>

#include "core/errors.hpp"

namespace landio {

bool is_utf8(std::string_view text) {
  using Decoder = std::codecvt<char32_t, char8_t, std::mbstate_t>;
  const std::u8string bytes(text.begin(), text.end());
  std::u32string letters(bytes.size(), 0);
  std::mbstate_t state{};
  const char8_t* read = nullptr;
  char32_t* written = nullptr;
  std::use_facet<Decoder>(std::locale::classic())
      .in(state, bytes.data(), bytes.data() + bytes.size(), read, letters.data(),
          letters.data() + letters.size(), written);
  // Older C++ libraries let surrogates pass.
  return read == bytes.data() + bytes.size() &&
         std::ranges::none_of(letters, [](char32_t c) { return c >= 0xD800 && c <= 0xDFFF; });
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
