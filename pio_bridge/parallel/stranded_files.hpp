#pragma once

#include <atomic>
#include <vector>

namespace landio {

/// PnetCDF's files that an exception left open. Closing is collective among the writers, so it
/// must wait until the exception is known to have reached them all.
class StrandedFiles {
 public:
  ~StrandedFiles() { close(); }

  /// Closes the file now if that is safe, or else later, or never after abandon().
  void give_up(int id);
  void close();
  /// From now on files are left open, since the other ranks may be gone.
  void abandon() { abandoned_ = true; }

 private:
  std::vector<int> ids_;
  std::atomic<bool> abandoned_ = false;
};

}  // namespace landio
