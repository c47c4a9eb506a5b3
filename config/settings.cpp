#include "config/settings.hpp"

#include <fmt/format.h>

#include "core/format_words.hpp"

namespace landio {

std::string format_word(const DateSpan& span) {
  const auto word = [](const std::optional<Date>& end) { return end ? file_stamp(*end) : "null"; };
  return span.from || span.to ? fmt::format("[{}, {}]", word(span.from), word(span.to)) : "none";
}

std::string format_word(const std::vector<Rounding>& keepbits) {
  if (keepbits.empty()) return "none";
  if (keepbits.size() == 1 && keepbits[0].name == "*") return std::to_string(keepbits[0].bits);
  std::string text;
  for (const auto& [name, bits] : keepbits) {
    text += fmt::format("{}{}: {}", text.empty() ? "{" : ", ", name, bits);
  }
  return text + "}";
}

}  // namespace landio
