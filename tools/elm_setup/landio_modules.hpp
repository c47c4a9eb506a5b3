#pragma once

#include <map>
#include <string>

namespace landio::elm_setup {

/// The text of each file in the project's `elm` folder, by its name.
std::map<std::string, std::string> landio_modules();

}  // namespace landio::elm_setup
