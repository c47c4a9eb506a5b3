#pragma once

#include <string>
#include <vector>

#include "decomp/communicator.hpp"

namespace landio {

/// Collective. Replaces each classic file of one folder by a compressed NetCDF-4
/// one, atomically, once that is synced and has been read back. All ranks share the work.
/// A file stays as it is if it is gone, `must_shrink` and would not, or cannot be compressed.
/// Returns a warning for each of the last kind, on every rank.
std::vector<std::string> compress_files(const Communicator& comm,
                                        const std::vector<std::string>& paths, int deflate_level,
                                        bool must_shrink = true);

}  // namespace landio
