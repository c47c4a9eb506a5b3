#pragma once

#include <string>

namespace landio {

/// Prints the YAML for the namelist at `path`, and returns the exit status.
int convert_file(const std::string& path);

}  // namespace landio
