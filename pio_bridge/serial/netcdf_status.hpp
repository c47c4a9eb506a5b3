#pragma once

#include <string>
#include <string_view>

namespace landio {

/// Throws an `io` error, "cannot <action> <path>: <cause>", unless NetCDF-C's `status` is success.
void check_netcdf(int status, std::string_view action, const std::string& path);

/// `path` in a form that NetCDF-C cannot take for a URL.
std::string local_path(const std::string& path);

}  // namespace landio
