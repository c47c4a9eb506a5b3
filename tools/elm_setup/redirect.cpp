#include "tools/elm_setup/redirect.hpp"

#include <algorithm>
#include <functional>

#include "core/text.hpp"
#include "tools/elm_setup/fortran_outline.hpp"

namespace landio::elm_setup {
namespace {

constexpr std::size_t fortran_columns = 132;

bool needs_redirection(std::string_view file_name, const Use& use) {
  if (use.module.text == elm_netcdf_module) return true;
  // With ELM's opnfil, the pointer file that landio has moved into place would be rewritten there.
  return file_name == restart_driver_file && use.module.text == "fileutils" &&
         use.words.contains("opnfil");
}

void replace_module(std::string& text, const Token& module) {
  const std::size_t line_begin = text.rfind('\n', module.begin) + 1;
  const std::size_t line_end = std::min(text.find_first_of("\r\n", module.end), text.size());
  const std::string before = text.substr(line_begin, module.begin - line_begin);
  const std::string after = text.substr(module.end, line_end - module.end);
  std::string line = before + landio_netcdf_module + after;
  if (line.size() > fortran_columns) {
    // The name gets a line of its own. No line may hold only an ampersand.
    const std::string next_line = text[line_end] == '\r' ? "&\r\n" : "&\n";
    const std::string_view head = trimmed(before);
    const std::string_view tail = trimmed(after);
    line = head.empty() || head == "&" ? std::string(head) : before + next_line;
    line += std::string("  ") + landio_netcdf_module;
    if (!tail.empty()) line += tail[0] == '&' || tail[0] == '!' ? " " : " " + next_line + "  ";
    line += tail;
  }
  text.replace(line_begin, line_end - line_begin, line);
}

}  // namespace

std::string redirected(std::string_view file_name, std::string text) {
  std::vector<Token> modules;
  for (const Use& use : outline_of(text).uses) {
    if (needs_redirection(file_name, use)) modules.push_back(use.module);
  }
  // From the end, so that the offsets still to come stay true.
  std::ranges::sort(modules, std::greater(), &Token::begin);
  for (const Token& module : modules) replace_module(text, module);
  return text;
}

}  // namespace landio::elm_setup
