#pragma once

#include <atomic>
#include <map>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "decomp/communicator.hpp"
#include "pio_bridge/store/store.hpp"

namespace landio {

/// PnetCDF's files that an exception left open. Closing is collective among the writers, so it
/// must wait until the exception is known to have reached them all.
class StrandedFiles {
 public:
  ~StrandedFiles() { close(); }

  /// Closes the file now if that is safe, or else later, or never after abandon().
  void give_up(std::function<void()> close_file) {
    waiting_.push_back(std::move(close_file));
    if (std::uncaught_exceptions() == 0) close();
  }
  void close() {
    for (const auto& close_file : std::exchange(waiting_, {})) {
      if (!abandoned_) close_file();
    }
  }
  /// From now on files are left open, since the other ranks may be gone.
  void abandon() { abandoned_ = true; }

 private:
  std::vector<std::function<void()>> waiting_;
  std::atomic<bool> abandoned_ = false;
};

/// The writers that open a file in PnetCDF together. What it refers to must outlive the store.
struct PnetcdfTeam {
  const Communicator& writers;
  int shifts;  ///< Groups that take turns, so that one makes its batches while another writes.
  std::map<std::string, std::string> hints;
  const ErrorTimeout& timeout;
  StrandedFiles& stranded;
};

/// A store of batched collective calls, for a layout of one file with all its variables.
std::unique_ptr<Store> make_pnetcdf_store(const FileLayout& layout, PnetcdfTeam team);

}  // namespace landio
