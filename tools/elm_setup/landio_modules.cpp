#include "tools/elm_setup/landio_modules.hpp"

namespace landio::elm_setup {

std::map<std::string, std::string> landio_modules() {
  std::map<std::string, std::string> texts;
#include "landio_modules.inc"
  return texts;
}

}  // namespace landio::elm_setup
