#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "core/file_format.hpp"
#include "pio_bridge/schema/schema.hpp"

// What landio must know of the bytes of classic NetCDF files, because no library checks a file's
// length or can take records back.
namespace landio {

/// Everything in a classic file ends on a multiple of four bytes.
constexpr std::int64_t padded(std::int64_t bytes) {
  return (bytes + 3) / 4 * 4;
}

/// The widths of a header's numbers. Tags share theirs with the magic number and with types.
inline constexpr std::int64_t tag_width = 4;
constexpr std::int64_t count_width(FileFormat format) {
  return format == FileFormat::cdf5 ? 8 : 4;
}
constexpr std::int64_t offset_width(FileFormat format) {
  return format == FileFormat::cdf1 ? 4 : 8;
}
/// PnetCDF starts the data at the next multiple of 512 bytes after the header.
constexpr std::int64_t data_start(std::int64_t header_bytes) {
  return (header_bytes + 511) / 512 * 512;
}

/// Where a file's values lie.
struct ClassicLayout {
  FileFormat format = FileFormat::cdf5;
  std::int64_t header_bytes = 0;
  std::int64_t record_bytes = 0;
  std::vector<std::int64_t> offsets{};  ///< Of each variable, or of its first record.
};

/// That of the file at `path`, which has this header.
ClassicLayout layout_of(const std::string& path, const Schema& schema, FileFormat format);

/// Nothing for NetCDF-4, or for any other kind of file.
std::optional<FileFormat> classic_format_of(const std::string& path);

struct ClassicHeader {
  Schema schema;
  ClassicLayout layout;
};

/// Calls no NetCDF, so any thread may. Throws a `bad_file` error if the file is no whole classic
/// one.
ClassicHeader read_classic_header(const std::string& path);

std::int64_t header_size(const Schema& schema, FileFormat format);

/// The size of a file with this header and `records` records, without alignment gaps.
std::int64_t packed_size(const Schema& schema, FileFormat format, std::int64_t records);

/// Where the data end, given `records` records, by the offsets in the header of the file at `path`.
std::int64_t data_end(const std::string& path, const Schema& schema, FileFormat format,
                      std::int64_t records);

/// Throws a `bad_file` error if the file ends before data_end().
void check_length(const std::string& path, const Schema& schema, FileFormat format,
                  std::int64_t records);

/// Throws a `bad_file` error if a count in the header leads past the end of the file.
/// NetCDF-C trusts these counts, and can crash or exhaust memory on a damaged one.
void check_header_bounds(const std::string& path, FileFormat format);

/// Overwrites the header's count of records.
void set_record_count(const std::string& path, FileFormat format, std::int64_t records);

/// Throws a config error that names the first variable that the format cannot hold.
void check_fits(const Schema& schema, FileFormat format);

}  // namespace landio
