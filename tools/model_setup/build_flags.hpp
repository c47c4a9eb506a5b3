#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace landio::model_setup {

/// Words for a shell, in quotes where they need them.
struct BuildFlags {
  std::string compile;
  std::string link;
  std::uint64_t fingerprint = 0;  ///< Of the module and the libraries.
};

std::string shell_word(const std::string& word);

/// CMake's id of the compiler that made the Fortran module.
std::string_view fortran_compiler();

/// For the landio that this program belongs to, installed or in its build tree. Throws if that
/// has no Fortran module.
BuildFlags find_build_flags();

}  // namespace landio::model_setup
