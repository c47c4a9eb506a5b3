#include "pio_bridge/schema/classic_format.hpp"

#include <algorithm>
#include <limits>

#include "core/errors.hpp"
#include "core/files.hpp"

namespace landio {
namespace {

std::int64_t bytes_per_record(const Schema& schema, const Variable& variable) {
  return schema.values_per_record(variable) * size_of(variable.type);
}

// The format pads each variable's part of a record, unless there is only one such variable.
std::int64_t record_size(const Schema& schema) {
  std::int64_t total = 0;
  std::int64_t last = 0;
  for (const auto& variable : schema.variables()) {
    if (!schema.has_records(variable)) continue;
    last = bytes_per_record(schema, variable);
    total += padded(last);
  }
  return total == padded(last) ? last : total;
}

// Walks a header on disk, checking every count against the length of the file.
class HeaderWalk {
 public:
  HeaderWalk(const std::string& path, FileFormat format)
      : path_(path), format_(format), size_(file_size(path)) {}

  // The offset of each variable's data.
  std::vector<std::int64_t> offsets() {
    position_ = tag_width;
    count(std::numeric_limits<std::int32_t>::max());
    const std::int64_t dimensions = list_length();
    for (auto left = dimensions; left > 0; --left) {
      skip_name();
      count(std::int64_t{1} << 48);
    }
    skip_attributes();
    std::vector<std::int64_t> result;
    for (auto left = list_length(); left > 0; --left) {
      skip_name();
      for (auto rank = count(max_rank); rank > 0; --rank) count(dimensions - 1);
      skip_attributes();
      value_size();
      position_ += count_width(format_);
      result.push_back(number(offset_width(format_), std::int64_t{1} << 56));
    }
    return result;
  }

 private:
  static constexpr std::int64_t max_name = 256;
  static constexpr std::int64_t max_rank = 1024;

  std::int64_t number(std::int64_t width, std::int64_t most, std::int64_t least = 0) {
    if (position_ + width > size_) throw Error(ErrorKind::bad_file, "its header is cut short");
    if (position_ + width > window_start_ + std::ssize(window_)) {
      window_start_ = position_;
      window_ = read_at(path_, position_, 1 << 18);
    }
    std::uint64_t bits = 0;
    for (std::int64_t b = 0; b < width; ++b) {
      bits = bits << 8 | static_cast<unsigned char>(window_.at(position_++ - window_start_));
    }
    const auto value = static_cast<std::int64_t>(bits);
    if (value < least || value > most) {
      fail(ErrorKind::bad_file, "its header is invalid at byte {}", position_ - width);
    }
    return value;
  }

  std::int64_t count(std::int64_t most) { return number(count_width(format_), most); }
  std::int64_t value_size() {
    return size_of(static_cast<ValueType>(number(tag_width, int(ValueType::uint64), 1)));
  }
  std::int64_t list_length() {
    position_ += tag_width;
    return count(size_);
  }
  void skip_name() {
    const std::int64_t length = number(count_width(format_), max_name, 1);
    position_ += padded(length);
  }
  void skip_attributes() {
    for (auto left = list_length(); left > 0; --left) {
      skip_name();
      const std::int64_t each = value_size();
      const std::int64_t length = count(size_);
      position_ += padded(each * length);
    }
  }

  std::string path_;
  FileFormat format_;
  std::int64_t size_;
  std::int64_t position_ = 0;
  std::int64_t window_start_ = 0;
  std::string window_;
};

}  // namespace

std::int64_t header_size(const Schema& schema, FileFormat format) {
  const std::int64_t count = count_width(format);
  const auto name = [&](const std::string& text) { return count + padded(std::ssize(text)); };
  const auto list = [&](const Attributes& attributes) {
    std::int64_t bytes = tag_width + count;
    for (const auto& a : attributes) bytes += name(a.name) + tag_width + name(a.bytes);
    return bytes;
  };
  std::int64_t bytes = 3 * (tag_width + count) + list(schema.attributes());
  for (const auto& dimension : schema.dimensions()) bytes += name(dimension.name) + count;
  for (const auto& variable : schema.variables()) {
    bytes += name(variable.name) + count * (2 + std::ssize(variable.dimensions)) +
             list(variable.attributes) + tag_width + offset_width(format);
  }
  return bytes;
}

std::int64_t packed_size(const Schema& schema, FileFormat format, std::int64_t records) {
  std::int64_t bytes = header_size(schema, format) + records * record_size(schema);
  for (const auto& variable : schema.variables()) {
    if (!schema.has_records(variable)) bytes += padded(bytes_per_record(schema, variable));
  }
  return bytes;
}

ClassicLayout layout_of(const std::string& path, const Schema& schema, FileFormat format) {
  auto offsets = HeaderWalk(path, format).offsets();
  if (offsets.size() != schema.variables().size()) {
    throw Error(ErrorKind::bad_file, "its list of variables is incomplete");
  }
  return {format, header_size(schema, format), record_size(schema), std::move(offsets)};
}

std::int64_t data_end(const std::string& path, const Schema& schema, FileFormat format,
                      std::int64_t records) {
  const ClassicLayout layout = layout_of(path, schema, format);
  const std::vector<std::int64_t>& offsets = layout.offsets;
  const std::int64_t stride = layout.record_bytes;
  if (stride > 0 && records > (std::int64_t{1} << 56) / stride) {
    throw Error(ErrorKind::bad_file, "its number of records is impossible");
  }
  std::int64_t end = 0;
  for (std::size_t v = 0; v < offsets.size(); ++v) {
    const Variable& variable = schema.variables()[v];
    const std::int64_t last = schema.has_records(variable) ? records - 1 : 0;
    if (last < 0) continue;
    end = std::max(end, offsets[v] + last * stride + bytes_per_record(schema, variable));
  }
  return end;
}

void check_length(const std::string& path, const Schema& schema, FileFormat format,
                  std::int64_t records) {
  const std::int64_t needed = data_end(path, schema, format, records);
  if (const std::int64_t size = file_size(path); size < needed) {
    fail(ErrorKind::bad_file, "it is truncated, with {} of {} bytes", size, needed);
  }
}

void check_header_bounds(const std::string& path, FileFormat format) {
  HeaderWalk(path, format).offsets();
}

void set_record_count(const std::string& path, FileFormat format, std::int64_t records) {
  std::string bytes;
  for (auto b = count_width(format); b-- > 0;) bytes += static_cast<char>(records >> (8 * b));
  write_at(path, tag_width, bytes);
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
  std::int64_t offset = header_size(schema, format);
  for (const auto& variable : schema.variables()) {
    if (variable.type > ValueType::float64) refuse(variable, "it has 64-bit integers");
    const auto shape = schema.shape(variable);
    if (!shape.empty() && *std::max_element(shape.begin(), shape.end()) > two_gib - 4) {
      refuse(variable, "a dimension of it is too long");
    }
    const std::int64_t bytes = padded(bytes_per_record(schema, variable));
    offset += bytes;
    if (bytes > 2 * two_gib - 4) refuse(variable, "it takes 4 GiB or more");
    if (smallest && offset > two_gib - 4) refuse(variable, "it ends beyond 2 GiB");
  }
}

}  // namespace landio
