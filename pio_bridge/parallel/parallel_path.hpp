#pragma once

#include <string>

#include "core/errors.hpp"
#include "landio/mpi_comm.h"

namespace landio {

/// Throws a config error for a path that MPI-IO would misread or crash on.
inline void check_parallel_path(const std::string& path) {
  if (path.find(':') != std::string::npos) {
    fail(ErrorKind::config, "MPI-IO misreads the colon in {}; choose a path without one", path);
  }
#ifdef OPEN_MPI
  constexpr std::size_t longest = 230;
  if (path.size() > longest) {
    fail(ErrorKind::config,
         "Open MPI cannot take paths of more than {} bytes, and {} has {}; choose a shorter one",
         longest, path, path.size());
  }
#endif
}

}  // namespace landio
