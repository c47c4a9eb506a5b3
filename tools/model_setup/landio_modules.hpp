#pragma once

#include <map>
#include <string>

namespace landio::model_setup {

/// The text of each file that `drop_in` has for the model with that key, by its name.
std::map<std::string, std::string> landio_modules(const std::string& key);

}  // namespace landio::model_setup
