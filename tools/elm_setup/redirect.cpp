#include "tools/elm_setup/redirect.hpp"

#include <algorithm>
#include <functional>

#include "tools/elm_setup/fortran_outline.hpp"

namespace landio::elm_setup {
namespace {

bool needs_redirection(std::string_view file_name, const Use& use) {
  // The second is in copies that users have edited under landio 1.1.
  if (use.module.text == elm_netcdf_module || use.module.text == "landio_elm_ncdio") return true;
  // With ELM's opnfil, the pointer file that landio has moved into place would be rewritten there.
  return file_name == restart_driver_file && use.module.text == "fileutils" &&
         use.words.contains("opnfil");
}

}  // namespace

std::string redirected(std::string_view file_name, std::string text) {
  std::vector<Token> modules;
  for (const Use& use : outline_of(text).uses) {
    if (needs_redirection(file_name, use)) modules.push_back(use.module);
  }
  // From the end, so that the offsets still to come stay true.
  std::ranges::sort(modules, std::greater(), &Token::begin);
  for (const Token& module : modules)
    text.replace(module.begin, module.end - module.begin, landio_netcdf_module);
  return text;
}

}  // namespace landio::elm_setup
