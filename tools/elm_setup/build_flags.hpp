#pragma once

#include <string>

namespace landio::elm_setup {

/// Words for a shell, in quotes where they need them.
struct BuildFlags {
  std::string compile;
  std::string link;
};

/// For the landio that this program belongs to, installed or in its build tree. Throws if that
/// has no Fortran module.
BuildFlags find_build_flags();

}  // namespace landio::elm_setup
