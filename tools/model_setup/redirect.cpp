#include "tools/model_setup/redirect.hpp"

#include <algorithm>
#include <functional>

#include "tools/model_setup/fortran_outline.hpp"

namespace landio::model_setup {
namespace {

bool needs_redirection(std::string_view file_name, const Use& use) {
  const std::string& module = use.module.text;
  // The last is in copies that users have edited under landio 1.1.
  if (module == pio_module || module == "ncdio_utils" || module == "landio_elm_ncdio") return true;
  // With the model's opnfil, the pointer that landio has moved into place would be rewritten there.
  return file_name == restart_driver_file && module == "fileutils" && use.words.contains("opnfil");
}

std::string with_name(std::string text, std::vector<Token> places, const std::string& name) {
  // From the end, so that the offsets still to come stay true.
  std::ranges::sort(places, std::greater(), &Token::begin);
  for (const Token& place : places) text.replace(place.begin, place.end - place.begin, name);
  return text;
}

}  // namespace

std::string redirected(const Redirection& file, std::string text) {
  std::vector<Token> modules;
  for (const Use& use : outline_of(text).uses) {
    if (needs_redirection(file.file, use)) modules.push_back(use.module);
  }
  return with_name(std::move(text), modules, file.module);
}

std::string with_module_renamed(std::string text) {
  std::vector<Token> names;
  for_each_statement(text, [&](const Statement& words) {
    const bool may_name_it = words.size() == (words[0].text == "end" ? 3 : 2);
    if (may_name_it && words[words.size() - 2].text == "module") names.push_back(words.back());
  });
  if (names.empty()) return text;
  const std::string name = text.substr(names[0].begin, names[0].end - names[0].begin);
  return with_name(std::move(text), names, "landio_" + name);
}

}  // namespace landio::model_setup
