#pragma once

#include <string>

// Each prints its report and returns 0, or throws an error that names the file and the cause.
namespace landio {

/// Checks a restart file, or all files of the set that a pointer file names.
int verify_path(const std::string& path);

/// Gives an edited restart file new checksums.
int seal_file(const std::string& path);

}  // namespace landio
