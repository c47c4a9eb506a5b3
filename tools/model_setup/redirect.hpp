#pragma once

#include <string>
#include <string_view>

#include "tools/model_setup/land_model.hpp"

namespace landio::model_setup {

/// The file that opens and closes restarts, and writes the pointer file.
inline constexpr std::string_view restart_driver_file = "restFileMod.F90";
inline constexpr const char* pio_module = "ncdio_pio";

/// The file's text with landio's module in the `use` statements that need it, and no other change.
std::string redirected(const Redirection& file, std::string text);

/// The text with `landio_` before the name of its module.
std::string with_module_renamed(std::string text);

}  // namespace landio::model_setup
