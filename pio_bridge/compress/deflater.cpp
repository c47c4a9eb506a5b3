#include "pio_bridge/compress/deflater.hpp"

#include <isa-l.h>
#include <libdeflate.h>

#include <algorithm>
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
    : level_(level),
      compressor_(libdeflate_alloc_compressor(level), libdeflate_free_compressor),
      inflater_(libdeflate_alloc_decompressor(), libdeflate_free_decompressor) {
  if (!compressor_ || !inflater_) throw std::bad_alloc();
}

std::string_view Deflater::shuffled(std::string_view values, std::int64_t width) {
  char* planes = shuffled_.reserve(std::ssize(values));
  with_word_of(width, [&](auto zero) {
    split_into_planes<decltype(zero)>(values.data(), values.size() / width, planes);
  });
  return {planes, values.size()};
}

// ISA-L is two to three times as fast at level 1, but gains nothing from higher ones.
std::string_view Deflater::packed(std::string_view bytes) {
  const std::size_t most = bytes.size() + bytes.size() / 8 + 1024;
  char* out = deflated_.reserve(static_cast<std::int64_t>(most));
  if (level_ > 1) {
    return {out,
            libdeflate_zlib_compress(compressor_.get(), bytes.data(), bytes.size(), out, most)};
  }
  const auto stream = std::make_unique<isal_zstream>();
  isal_deflate_init(stream.get());
  stream->level = 1;
  stream->gzip_flag = IGZIP_ZLIB;
  stream->level_buf_size = ISAL_DEF_LVL1_DEFAULT;
  stream->level_buf = reinterpret_cast<std::uint8_t*>(tables_.reserve(stream->level_buf_size));
  stream->next_in = reinterpret_cast<std::uint8_t*>(const_cast<char*>(bytes.data()));
  stream->next_out = reinterpret_cast<std::uint8_t*>(out);
  stream->avail_out = static_cast<std::uint32_t>(most);
  // Its fast loop hashes an address at a stream's start, so that files would differ from run to
  // run. A few bytes by themselves take another way.
  const std::size_t lead = std::min<std::size_t>(bytes.size(), 16);
  stream->avail_in = static_cast<std::uint32_t>(lead);
  stream->flush = SYNC_FLUSH;
  isal_deflate(stream.get());
  stream->avail_in += static_cast<std::uint32_t>(bytes.size() - lead);
  stream->flush = NO_FLUSH;
  stream->end_of_stream = 1;
  isal_deflate(stream.get());
  return {out, stream->total_out};
}

std::string_view Deflater::deflated(std::string_view bytes) {
  const std::string_view out = packed(bytes);
  char* back = inflated_.reserve(std::ssize(bytes));
  if (libdeflate_zlib_decompress(inflater_.get(), out.data(), out.size(), back, bytes.size(),
                                 nullptr) != LIBDEFLATE_SUCCESS ||
      bytes != std::string_view(back, bytes.size())) {
    fail(ErrorKind::io, "a chunk does not inflate to its values; try another hist_deflate");
  }
  return out;
}

}  // namespace landio
