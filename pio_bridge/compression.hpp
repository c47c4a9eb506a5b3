#pragma once

#include <cstdint>
#include <memory>
#include <string>

namespace landio {

class Replacement;

/// Turns a classic file into NetCDF-4 with shuffle and deflate, a slice at a time, on one process.
/// The original stays until the new file is verified and synced, and meanwhile the disk must have
/// room for a second copy. Destroying an unfinished one removes its temporary file.
class Compression {
 public:
  Compression(const std::string& path, int deflate_level);
  Compression(Compression&&) noexcept;
  Compression& operator=(Compression&&) noexcept;
  Compression(const Compression&) = delete;
  Compression& operator=(const Compression&) = delete;
  ~Compression();

  /// Copies or verifies about `bytes` bytes; the whole takes twice the file's size. Returns true
  /// once the file has been replaced. After it has thrown, the object can only be destroyed.
  bool advance(std::int64_t bytes);

 private:
  std::unique_ptr<Replacement> replacement_;
};

}  // namespace landio
