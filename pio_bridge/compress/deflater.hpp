#pragma once

#include <cstdint>
#include <memory>
#include <string_view>

#include "pio_bridge/store/buffer.hpp"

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
  std::string_view packed(std::string_view bytes);

  int level_;
  std::unique_ptr<libdeflate_compressor, void (*)(libdeflate_compressor*)> compressor_;
  std::unique_ptr<libdeflate_decompressor, void (*)(libdeflate_decompressor*)> inflater_;
  Buffer tables_;
  Buffer shuffled_;
  Buffer deflated_;
  Buffer inflated_;
};

}  // namespace landio
