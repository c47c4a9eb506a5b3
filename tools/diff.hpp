#pragma once

#include <optional>
#include <string>

#include "tools/diff_values.hpp"

namespace landio {

/// Compares the variables of two NetCDF files, or of those in two folders, wall-clock stamps aside,
/// and prints what differs. Returns 0 if nothing does beyond the tolerance, else 1.
int diff_paths(const std::string& a, const std::string& b,
               const std::optional<Tolerance>& tolerance);

}  // namespace landio
