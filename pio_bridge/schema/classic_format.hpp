#pragma once

#include <cstdint>
#include <span>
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

/// What a list in the header begins with.
enum class HeaderTag { absent = 0, dimensions = 10, variables = 11, attributes = 12 };

/// The widths of a header's numbers. Tags share theirs with the magic number and with types.
inline constexpr std::int64_t tag_width = 4;
constexpr std::int64_t count_width(FileFormat format) {
  return format == FileFormat::cdf5 ? 8 : 4;
}
constexpr std::int64_t offset_width(FileFormat format) {
  return format == FileFormat::cdf1 ? 4 : 8;
}

/// Copies values of that width into the byte order of classic files, or out of it. `from` and `to`
/// may be the same.
void copy_swapped(const char* from, char* to, std::int64_t count, std::int64_t width);

/// The count of records, as it stands in a header after the magic number.
std::string encoded_count(FileFormat format, std::int64_t records);

/// Where the values of one file lie.
struct ClassicLayout {
  FileFormat format = FileFormat::cdf5;
  std::int64_t header_bytes = 0;
  std::vector<std::int64_t> offsets{};  ///< Of each variable, or of its first record.
  std::int64_t record_bytes = 0;
  std::int64_t fixed_end = 0;
  std::int64_t first_record_end = 0;

  /// Notes the file's next variable, which takes `bytes`, in each record if it has any.
  void add(std::int64_t offset, std::int64_t bytes, bool has_records);
  /// Where the values end in a file of so many records.
  [[nodiscard]] std::int64_t data_end(std::int64_t records) const;
};

/// Throws a `bad_file` error if the file ends before its values do.
void check_length(const std::string& path, const ClassicLayout& layout, std::int64_t records);

/// Takes a file back to its first `records`.
void cut_back(const std::string& path, const ClassicLayout& layout, std::int64_t records);

/// Throws a config error that names the first variable that the format cannot hold.
void check_fits(const Schema& schema, FileFormat format);

}  // namespace landio
