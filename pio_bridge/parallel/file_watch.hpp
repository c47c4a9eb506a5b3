#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "landio/error.hpp"
#include "pio_bridge/schema/file_layout.hpp"

namespace landio {

/// Remembers a part-filled file, to notice if another program changes it. Times of modification
/// would not do: on a shared file system, other writers' caches change them later.
class FileWatch {
 public:
  /// Never throws; check() reports what went wrong here. `is_open` says that the writer holds the
  /// file open, so that its writes would miss even an exact copy.
  FileWatch(const FileLayout::File& file, bool is_open);

  /// Throws an `io` error if the file was removed, replaced or cut back, if it counts other than
  /// `records`, or if its header no longer says where the values lie.
  void check(std::int64_t records) const;

 private:
  struct Fingerprint {
    std::uint64_t inode = 0;
    std::string count{};
    std::uint64_t header = 0;
  };
  [[nodiscard]] Fingerprint fingerprint(std::int64_t least_bytes) const;
  [[noreturn]] void report(std::string_view change) const;

  const FileLayout::File& file_;
  bool is_open_;
  Fingerprint left_;
  std::optional<Error> error_;
};

}  // namespace landio
