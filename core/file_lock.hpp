#pragma once

#include <optional>
#include <string>

#include "core/descriptor.hpp"

namespace landio {

/// An exclusive lock that ends with this object or its process. Its file names the holder, and is
/// removed on release. Where locks fail or reach only one node, the last to claim it holds it.
class FileLock {
 public:
  /// Does not wait: if the lock is taken, it throws an error that names the holder.
  explicit FileLock(std::string path);
  FileLock(const FileLock&) = delete;
  FileLock& operator=(const FileLock&) = delete;
  ~FileLock();

  /// Who holds the lock, such as "process 7 on node1", or "" if none does. It takes no lock.
  static std::string holder_of(const std::string& path);

  /// Whether its file named a holder, who was killed or is out of the lock's reach.
  [[nodiscard]] bool was_left() const { return was_left_; }
  /// Takes it from that holder.
  void claim();
  /// Throws if another has claimed it since.
  void check_held() const;

 private:
  std::string path_;
  std::string token_;
  std::optional<Descriptor> file_;
  bool was_left_ = false;
};

}  // namespace landio
