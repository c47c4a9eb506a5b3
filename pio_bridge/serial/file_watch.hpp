#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "landio/error.hpp"

namespace landio {

/// Remembers how this process left a file, to notice if another changes it. Times of modification
/// would not do: on a shared file system, other writers' caches change them later.
class FileWatch {
 public:
  /// Never throws; check() reports what went wrong here. `is_open` says that the writer holds the
  /// file open, so that its writes would miss even an exact copy.
  FileWatch(std::string path, std::int64_t header_bytes, bool is_open);

  /// Throws an `io` error if the file was removed, replaced or cut back, or has another header.
  void check() const;

 private:
  struct Fingerprint {
    std::uint64_t inode = 0;
    std::int64_t size = 0;
    std::uint64_t header = 0;
  };
  [[nodiscard]] Fingerprint fingerprint() const;
  [[noreturn]] void report(std::string_view change) const;

  std::string path_;
  std::int64_t header_bytes_;
  bool is_open_;
  Fingerprint left_;
  std::optional<Error> error_;
};

}  // namespace landio
