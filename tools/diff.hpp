#pragma once

#include <string>

namespace landio {

/// Compares the variables of two NetCDF files bit for bit, wall-clock stamps aside, and prints
/// what differs. Returns 0 if nothing does, else 1. Throws if a file cannot be read.
int diff_files(const std::string& a, const std::string& b);

}  // namespace landio
