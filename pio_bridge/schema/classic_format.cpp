#include "pio_bridge/schema/classic_format.hpp"

#include <algorithm>
#include <limits>

#include "core/errors.hpp"
#include "core/files.hpp"
#include "pio_bridge/schema/classic_encoder.hpp"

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

// Walks a header on disk, checking every count against the length of the file. Names and
// attributes are skipped unless there is a schema to fill.
class HeaderWalk {
 public:
  HeaderWalk(const std::string& path, FileFormat format, Schema* schema = nullptr)
      : path_(path), format_(format), size_(file_size(path)), schema_(schema) {}

  // The offset of each variable's data.
  std::vector<std::int64_t> offsets() {
    position_ = tag_width;
    const std::int64_t records = count(std::numeric_limits<std::int32_t>::max());
    const std::int64_t dimensions = list_length();
    for (auto left = dimensions; left > 0; --left) {
      const std::string dimension = name();
      const std::int64_t length = count(std::int64_t{1} << 48);
      if (schema_)
        schema_->define(Dimension{dimension, length > 0 ? length : records, length == 0});
    }
    Attributes global = attributes();
    if (schema_) schema_->attributes() = std::move(global);
    std::vector<std::int64_t> result;
    for (auto left = list_length(); left > 0; --left) {
      Variable variable{name()};
      for (auto rank = count(max_rank); rank > 0; --rank) {
        const std::int64_t id = count(dimensions - 1);
        if (schema_) variable.dimensions.push_back(schema_->dimensions().at(id).name);
      }
      variable.attributes = attributes();
      variable.type = value_type();
      if (schema_) schema_->define(std::move(variable));
      position_ += count_width(format_);
      result.push_back(number(offset_width(format_), std::int64_t{1} << 56));
    }
    return result;
  }

 private:
  static constexpr std::int64_t max_name = 256;
  static constexpr std::int64_t max_rank = 1024;

  std::string_view next(std::int64_t bytes) {
    if (position_ + bytes > window_start_ + std::ssize(window_) && position_ + bytes <= size_) {
      window_start_ = position_;
      window_ = read_at(path_, position_, std::max<std::int64_t>(bytes, 1 << 16));
    }
    if (position_ + bytes > window_start_ + std::ssize(window_))
      throw Error(ErrorKind::bad_file, "its header is cut short");
    position_ += bytes;
    return std::string_view(window_).substr(position_ - bytes - window_start_, bytes);
  }

  std::int64_t number(std::int64_t width, std::int64_t most, std::int64_t least = 0) {
    std::uint64_t bits = 0;
    for (const char byte : next(width)) bits = bits << 8 | static_cast<unsigned char>(byte);
    const auto value = static_cast<std::int64_t>(bits);
    if (value < least || value > most) {
      fail(ErrorKind::bad_file, "its header is invalid at byte {}", position_ - width);
    }
    return value;
  }

  std::int64_t count(std::int64_t most) { return number(count_width(format_), most); }
  ValueType value_type() {
    return static_cast<ValueType>(number(tag_width, int(ValueType::uint64), 1));
  }
  std::int64_t list_length() {
    position_ += tag_width;
    return count(size_);
  }
  std::string padded_bytes(std::int64_t length) {
    if (schema_) return std::string(next(padded(length)).substr(0, length));
    position_ += padded(length);
    return {};
  }
  std::string name() { return padded_bytes(number(count_width(format_), max_name, 1)); }
  Attributes attributes() {
    Attributes all;
    for (auto left = list_length(); left > 0; --left) {
      std::string key = name();
      const ValueType type = value_type();
      std::string values = padded_bytes(size_of(type) * count(size_));
      to_file_order(values.data(), std::ssize(values) / size_of(type), size_of(type));
      all.set({std::move(key), type, std::move(values)});
    }
    return all;
  }

  std::string path_;
  FileFormat format_;
  std::int64_t size_;
  Schema* schema_;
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

std::optional<FileFormat> classic_format_of(const std::string& path) {
  const std::string magic = read_at(path, 0, 4);
  for (const auto format : {FileFormat::cdf1, FileFormat::cdf2, FileFormat::cdf5}) {
    if (magic == std::string("CDF") + static_cast<char>(format)) return format;
  }
  return std::nullopt;
}

ClassicHeader read_classic_header(const std::string& path) {
  const auto format = classic_format_of(path);
  if (!format) throw Error(ErrorKind::bad_file, "it is no classic NetCDF file");
  Schema schema;
  auto offsets = HeaderWalk(path, *format, &schema).offsets();
  check_length(path, schema, *format, schema.records());
  ClassicLayout layout{*format, header_size(schema, *format), record_size(schema),
                       std::move(offsets)};
  return {std::move(schema), std::move(layout)};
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
