#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>

struct libdeflate_compressor;
struct libdeflate_decompressor;

namespace landio {

/// HDF5's filters shuffle and deflate.
class Deflater {
 public:
  explicit Deflater(int level);

  /// `values` have `width` bytes each, in a classic file's order. The result lasts until the next
  /// call.
  std::string_view shuffled(std::string_view values, std::int64_t width);
  /// Throws an `io` error unless the result inflates to `bytes` again. It lasts likewise.
  std::string_view deflated(std::string_view bytes);

 private:
  std::unique_ptr<libdeflate_compressor, void (*)(libdeflate_compressor*)> compressor_;
  std::unique_ptr<libdeflate_decompressor, void (*)(libdeflate_decompressor*)> inflater_;
  std::string shuffled_;
  std::string deflated_;
  std::string inflated_;
};

/// The start of `buffer`, which grows if it must.
inline char* room_in(std::string& buffer, std::size_t bytes) {
  if (buffer.size() < bytes) buffer.resize(bytes);
  return buffer.data();
}

}  // namespace landio
