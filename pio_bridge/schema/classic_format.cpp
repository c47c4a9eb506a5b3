#include "pio_bridge/schema/classic_format.hpp"

#include <algorithm>
#include <bit>
#include <cstring>
#include <filesystem>

#include "core/errors.hpp"
#include "core/files.hpp"
#include "core/vectorised.hpp"
#include "pio_bridge/schema/classic_encoder.hpp"

namespace landio {
namespace {

static_assert(std::endian::native == std::endian::little, "landio needs a little-endian machine");

template <class Word>
LANDIO_VECTORISED void swap_words(const char* from, char* to, std::int64_t count) {
  for (std::int64_t i = 0; i < count; ++i) {
    Word word = 0;
    std::memcpy(&word, from + i * sizeof(Word), sizeof(Word));
    if constexpr (sizeof(Word) == 8) word = __builtin_bswap64(word);
    if constexpr (sizeof(Word) == 4) word = __builtin_bswap32(word);
    if constexpr (sizeof(Word) == 2) word = __builtin_bswap16(word);
    std::memcpy(to + i * sizeof(Word), &word, sizeof(Word));
  }
}

}  // namespace

void copy_swapped(const char* from, char* to, std::int64_t count, std::int64_t width) {
  with_word_of(width, [&](auto zero) { swap_words<decltype(zero)>(from, to, count); });
}

std::string encoded_count(FileFormat format, std::int64_t records) {
  return bytes_of(__builtin_bswap64(records)).substr(sizeof(records) - count_width(format));
}

// The format pads each variable's part of a record, unless there is only one such variable.
void ClassicLayout::add(std::int64_t offset, std::int64_t bytes, bool has_records) {
  offsets.push_back(offset);
  if (has_records) record_bytes = record_bytes == 0 ? bytes : padded(record_bytes) + padded(bytes);
  std::int64_t& end = has_records ? first_record_end : fixed_end;
  end = std::max(end, offset + bytes);
}

std::int64_t ClassicLayout::data_end(std::int64_t records) const {
  if (records == 0 || record_bytes == 0) return std::max(header_bytes, fixed_end);
  if (records > (std::int64_t{1} << 56) / record_bytes) {
    throw Error(ErrorKind::bad_file, "its number of records is impossible");
  }
  return first_record_end + (records - 1) * record_bytes;
}

void check_length(const std::string& path, const ClassicLayout& layout, std::int64_t records) {
  const std::int64_t needed = layout.data_end(records);
  if (const std::int64_t size = file_size(path); size < needed) {
    fail(ErrorKind::bad_file, "it is truncated, with {} of {} bytes", size, needed);
  }
}

// The count goes first, so that a kill leaves no record that is counted but cut off.
void cut_back(const std::string& path, const ClassicLayout& layout, std::int64_t records) {
  const std::string count = encoded_count(layout.format, records);
  if (read_at(path, tag_width, std::ssize(count)) != count) write_at(path, tag_width, count);
  const std::int64_t end = padded(layout.data_end(records));
  if (file_size(path) > end) std::filesystem::resize_file(path, end);
}

void check_fits(const Schema& schema, FileFormat format) {
  if (format == FileFormat::cdf5) return;
  const bool smallest = format == FileFormat::cdf1;
  const auto refuse = [&](const Variable& variable, std::string_view reason) {
    fail(ErrorKind::config,
         "pio_netcdf_format {} cannot hold variable '{}': {}; use 64bit_data, the default",
         smallest ? "classic" : "64bit_offset", variable.name, reason);
  };
  constexpr std::int64_t two_gib = std::int64_t{1} << 31;
  std::int64_t offset = ClassicEncoder(schema, format).layout().header_bytes;
  for (const auto& variable : schema.variables()) {
    if (variable.type > ValueType::float64) refuse(variable, "it has 64-bit integers");
    const auto shape = schema.shape(variable);
    if (!shape.empty() && *std::max_element(shape.begin(), shape.end()) > two_gib - 4) {
      refuse(variable, "a dimension of it is too long");
    }
    const std::int64_t bytes = padded(schema.bytes_per_record(variable));
    offset += bytes;
    if (bytes > 2 * two_gib - 4) refuse(variable, "it takes 4 GiB or more");
    if (smallest && offset > two_gib - 4) refuse(variable, "it ends beyond 2 GiB");
  }
}

}  // namespace landio
