#pragma once

#include <filesystem>
#include <map>
#include <string>

namespace landio::elm_setup {

/// Paths by base name, which is how E3SM's build lets one file hide another.
using FilesByName = std::map<std::string, std::string>;

/// ELM's `src`, given that, `components/elm` or E3SM's root.
std::filesystem::path find_elm_source(const std::filesystem::path& given);

struct ElmFiles {
  FilesByName own;
  FilesByName external;  ///< Those in `external_models` whose names are not among `own`.
};

/// The Fortran files under `source`, without tests and stubs.
ElmFiles list_elm_files(const std::filesystem::path& source);

/// The Fortran files that E3SM compiles from `folder`, which need not exist.
FilesByName fortran_files_in(const std::filesystem::path& folder);

std::string read_source(const std::string& path);

}  // namespace landio::elm_setup
