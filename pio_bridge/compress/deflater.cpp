#include "pio_bridge/compress/deflater.hpp"

#include <libdeflate.h>

#include <cstring>
#include <new>

#include "core/errors.hpp"
#include "core/value_type.hpp"
#include "core/vectorised.hpp"

namespace landio {
namespace {

// The planes come out in this machine's byte order.
template <class Word>
LANDIO_VECTORISED void split_into_planes(const char* __restrict values, std::size_t count,
                                         char* __restrict plane) {
  for (std::size_t byte = sizeof(Word); byte-- > 0; plane += count) {
    for (std::size_t i = 0; i < count; ++i) {
      Word word = 0;
      std::memcpy(&word, values + i * sizeof(Word), sizeof(Word));
      plane[i] = static_cast<char>(word >> (8 * byte));
    }
  }
}

}  // namespace

Deflater::Deflater(int level)
    : compressor_(libdeflate_alloc_compressor(level), libdeflate_free_compressor),
      inflater_(libdeflate_alloc_decompressor(), libdeflate_free_decompressor) {
  if (!compressor_ || !inflater_) throw std::bad_alloc();
}

std::string_view Deflater::shuffled(std::string_view values, std::int64_t width) {
  char* planes = room_in(shuffled_, values.size());
  with_word_of(width, [&](auto zero) {
    split_into_planes<decltype(zero)>(values.data(), values.size() / width, planes);
  });
  return {planes, values.size()};
}

std::string_view Deflater::deflated(std::string_view bytes) {
  char* out = room_in(deflated_, libdeflate_zlib_compress_bound(compressor_.get(), bytes.size()));
  const std::size_t size = libdeflate_zlib_compress(compressor_.get(), bytes.data(), bytes.size(),
                                                    out, deflated_.size());
  char* back = room_in(inflated_, bytes.size());
  if (libdeflate_zlib_decompress(inflater_.get(), out, size, back, bytes.size(), nullptr) !=
          LIBDEFLATE_SUCCESS ||
      bytes != std::string_view(back, bytes.size())) {
    fail(ErrorKind::io, "a chunk does not inflate to its values; try another hist_deflate");
  }
  return {out, size};
}

}  // namespace landio
