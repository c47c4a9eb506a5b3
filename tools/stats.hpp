#pragma once

#include <string>

namespace landio {

/// Prints the range, the mean and the bad values of each field of a NetCDF file, or of the history
/// files in and below a folder. Returns 1 if a file cannot be read, else 0.
int show_stats(const std::string& path);

}  // namespace landio
