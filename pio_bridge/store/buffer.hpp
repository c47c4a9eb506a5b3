#pragma once

#include <cstdint>
#include <memory>

namespace landio {

/// Memory that grows to the largest size asked of it and is then reused. It is not cleared, so
/// the pages that are never used cost nothing.
class Buffer {
 public:
  /// The contents are lost if it has to grow.
  char* reserve(std::int64_t bytes) {
    if (bytes > size_) {
      bytes_ = std::make_unique_for_overwrite<char[]>(bytes + bytes / 8);
      size_ = bytes + bytes / 8;
    }
    return bytes_.get();
  }

 private:
  std::unique_ptr<char[]> bytes_;
  std::int64_t size_ = 0;
};

}  // namespace landio
