#include "pio_bridge/serial/netcdf_status.hpp"

#include <netcdf.h>

#include <filesystem>

#include "core/errors.hpp"

namespace landio {

void check_netcdf(int status, std::string_view action, const std::string& path) {
  if (status != NC_NOERR)
    fail(ErrorKind::io, "cannot {} {}: {}", action, path, nc_strerror(status));
}

std::string local_path(const std::string& path) {
  return std::filesystem::weakly_canonical(std::filesystem::absolute(path));
}

}  // namespace landio
