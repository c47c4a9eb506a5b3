#pragma once

#include <string>
#include <vector>

namespace landio {

/// The `.nc` files in a folder and below it, in order, as paths from that folder. Files that landio
/// has set aside are no part of a run, and links to folders are not followed.
std::vector<std::string> netcdf_files_under(const std::string& folder);

}  // namespace landio
