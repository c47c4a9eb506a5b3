#pragma once

#include <filesystem>
#include <map>
#include <string>

#include "tools/model_setup/land_model.hpp"

namespace landio::model_setup {

/// Paths by base name, which is how CIME's builds let one file hide another.
using FilesByName = std::map<std::string, std::string>;

/// The model's `src`, given that, the model's folder or the root of the coupled model.
std::filesystem::path find_source(const LandModel& model, const std::filesystem::path& given);

struct ModelFiles {
  FilesByName own;
  FilesByName external;  ///< Those in `external_models` whose names are not among `own`.
};

/// The Fortran files under `source`, without tests and stubs.
ModelFiles list_model_files(const std::filesystem::path& source);

/// The Fortran files that CIME compiles from `folder`, which need not exist.
FilesByName fortran_files_in(const std::filesystem::path& folder);

std::string read_source(const std::string& path);

}  // namespace landio::model_setup
