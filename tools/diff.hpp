#pragma once

#include <optional>
#include <string>
#include <vector>

#include "tools/diff_values.hpp"

namespace landio {

struct DiffOptions {
  std::optional<Tolerance> tolerance;
  std::vector<std::string> only;  ///< Patterns of variables' names. Without any, all count.
  std::vector<std::string> except;
};

/// Compares the variables of two NetCDF files, or of those in two folders, wall-clock stamps aside,
/// and prints what differs. Returns 0 if nothing does beyond the tolerance, else 1. Throws if a
/// pattern matches nothing, or they leave nothing.
int diff_paths(const std::string& a, const std::string& b, const DiffOptions& options);

}  // namespace landio
