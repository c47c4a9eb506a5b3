#pragma once

#include <string>

namespace landio {

/// Whether the file is short text, and so no NetCDF file.
bool is_pointer(const std::string& path);

// These print their report and return 0, or throw an error that names the file and the cause.

/// Checks a restart file, or all files of the set that a pointer file names.
int verify_path(const std::string& path);

/// Gives an edited restart file new checksums.
int seal_file(const std::string& path);

}  // namespace landio
