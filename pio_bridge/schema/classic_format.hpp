#pragma once

#include <cstdint>
#include <string>

#include "core/file_format.hpp"
#include "pio_bridge/schema/schema.hpp"

// What landio must know of the bytes of classic NetCDF files, because no library checks a file's
// length or can take records back.
namespace landio {

/// Everything in a classic file ends on a multiple of four bytes.
constexpr std::int64_t padded(std::int64_t bytes) {
  return (bytes + 3) / 4 * 4;
}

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
