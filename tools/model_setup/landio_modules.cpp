#include "tools/model_setup/landio_modules.hpp"

namespace landio::model_setup {

std::map<std::string, std::string> landio_modules(const std::string& key) {
  std::map<std::string, std::map<std::string, std::string>> texts;
#include "landio_modules.inc"
  return texts.at(key);
}

}  // namespace landio::model_setup
