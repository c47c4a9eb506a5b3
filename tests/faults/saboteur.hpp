#pragma once

#include <cstdint>
#include <string>
#include <vector>

// This program defines the C library's calls that change files, so that landio, MPI-IO and HDF5
// all go through them. Unlike LD_PRELOAD, that also works under AddressSanitizer.
namespace faults {

struct Fault {
  /// none; kill: SIGKILL, before the call or `amount` microseconds later; once: the call fails with
  /// ENOSPC; full: so do all later writes and syncs; limit: RLIMIT_FSIZE becomes `amount` bytes;
  /// late: as on NFS, only this rank's next close or sync of the call's file fails.
  std::string effect = "none";
  int rank = 0;           ///< Whose calls are counted.
  std::int64_t call = 0;  ///< From 0.
  bool on_all_ranks = false;
  std::int64_t amount = 0;
};

/// Starts to watch calls on the files in `folder`. `processes` holds every rank's process id.
void arm(const std::string& folder, const Fault& fault, int rank, std::vector<int> processes);

/// Stops, and returns a line for each call seen: its name and the name of its file.
std::string disarm();

}  // namespace faults
