#include "tools/model_setup/stamp.hpp"

#include <fmt/format.h>

#include "core/hash.hpp"

namespace landio::model_setup {
namespace {

// Later versions must recognise this line, so its form may never change.
constexpr std::string_view stamp_opening = "\n! landio elm-setup: from ";

}  // namespace

std::string stamped(std::string text, std::string_view origin) {
  if (!text.ends_with('\n')) text += '\n';
  if (const std::size_t at = text.rfind(stamp_opening); at != std::string::npos) {
    text.erase(at, text.find('\n', at + 1) - at);
  }
  const std::string_view line_end = text.ends_with("\r\n") ? "\r\n" : "\n";
  text += fmt::format("{}{}, checksum ", stamp_opening.substr(1), origin);
  return fmt::format("{}{:016x}{}", text, hash_of(text), line_end);
}

std::optional<Stamp> stamp_of(const std::string& text) {
  const std::size_t at = text.rfind(stamp_opening);
  if (at == std::string::npos) return std::nullopt;
  const std::size_t begin = at + stamp_opening.size();
  const std::string origin = text.substr(begin, text.find_first_of(",\n", begin) - begin);
  return Stamp{origin, stamped(text, origin) == text};
}

}  // namespace landio::model_setup
