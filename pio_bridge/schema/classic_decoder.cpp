#include "pio_bridge/schema/classic_decoder.hpp"

#include <algorithm>
#include <limits>
#include <optional>

#include "core/errors.hpp"
#include "core/files.hpp"

namespace landio {
namespace {

std::optional<FileFormat> format_named(std::string_view magic) {
  for (const auto format : {FileFormat::cdf1, FileFormat::cdf2, FileFormat::cdf5}) {
    if (magic == std::string("CDF") + static_cast<char>(format)) return format;
  }
  return std::nullopt;
}

// Walks a header, and checks every count against the bytes that there are.
class HeaderWalk {
 public:
  explicit HeaderWalk(std::string_view bytes) : size_(std::ssize(bytes)), known_(bytes) {}
  explicit HeaderWalk(const std::string* path) : path_(path), size_(file_size(*path)) {}

  ClassicHeader walk() {
    const auto format = format_named(next(tag_width));
    if (!format) throw Error(ErrorKind::bad_file, "it is no classic NetCDF file");
    layout_.format = *format;
    const std::int64_t records = count(std::numeric_limits<std::int32_t>::max());
    for (auto left = list_length(HeaderTag::dimensions); left > 0; --left) {
      const std::string dimension = name();
      const std::int64_t length = count(std::int64_t{1} << 48);
      schema_.define(Dimension{dimension, length > 0 ? length : records, length == 0});
    }
    schema_.attributes() = attributes();
    for (auto left = list_length(HeaderTag::variables); left > 0; --left) take_variable();
    layout_.header_bytes = position_;
    return {std::move(schema_), std::move(layout_), std::string(known_.substr(0, position_))};
  }

 private:
  static constexpr std::int64_t max_name = 256;
  static constexpr std::int64_t max_rank = 1024;
  static constexpr std::int64_t max_attribute_bytes = 1 << 28;

  void take_variable() {
    Variable variable{name()};
    for (auto rank = count(max_rank); rank > 0; --rank) {
      const Dimension& dimension =
          schema_.dimensions()[count(std::ssize(schema_.dimensions()) - 1)];
      if (path_ != nullptr && dimension.unlimited && !variable.dimensions.empty()) refuse();
      variable.dimensions.push_back(dimension.name);
    }
    variable.attributes = attributes();
    variable.type = value_type(path_ != nullptr ? ValueType::uint64 : ValueType::string);
    next(count_width(layout_.format));  // Its size, which follows from its shape.
    const bool has_records = schema_.has_records(variable);
    const std::int64_t offset =
        number(offset_width(layout_.format), std::int64_t{1} << 56,
               std::max(position_, has_records ? layout_.first_record_end : layout_.fixed_end));
    layout_.add(offset, schema_.bytes_per_record(variable), has_records);
    if (schema_.define(std::move(variable)) + 1 != std::ssize(layout_.offsets)) refuse();
  }

  [[noreturn]] void refuse() const {
    fail(ErrorKind::bad_file, "its header is invalid before byte {}", position_);
  }

  std::string_view next(std::int64_t bytes) {
    position_ += bytes;
    if (position_ > std::ssize(known_) && position_ <= size_) {
      read_ += read_at(*path_, std::ssize(read_), std::max<std::int64_t>(position_, 1 << 14));
      known_ = read_;
    }
    if (position_ > std::ssize(known_)) throw Error(ErrorKind::bad_file, "its header is cut short");
    return known_.substr(position_ - bytes, bytes);
  }

  std::int64_t number(std::int64_t width, std::int64_t most, std::int64_t least = 0) {
    std::uint64_t bits = 0;
    for (const char byte : next(width)) bits = bits << 8 | static_cast<unsigned char>(byte);
    const auto value = static_cast<std::int64_t>(bits);
    if (value < least || value > most) refuse();
    return value;
  }

  std::int64_t count(std::int64_t most, std::int64_t least = 0) {
    return number(count_width(layout_.format), most, least);
  }
  ValueType value_type(ValueType last) {
    return static_cast<ValueType>(number(tag_width, static_cast<int>(last), 1));
  }
  std::int64_t list_length(HeaderTag tag) {
    const std::int64_t found = number(tag_width, static_cast<int>(tag));
    const std::int64_t length = count(size_);
    if (found != static_cast<int>(tag) && (found != 0 || length != 0)) refuse();
    return length;
  }
  std::string padded_bytes(std::int64_t length) {
    return std::string(next(padded(length)).substr(0, length));
  }
  std::string name() { return padded_bytes(count(max_name, 1)); }
  Attributes attributes() {
    Attributes all;
    for (auto left = list_length(HeaderTag::attributes); left > 0; --left) {
      std::string key = name();
      const ValueType type = value_type(ValueType::uint64);
      const std::int64_t length = count(max_attribute_bytes / size_of(type));
      std::string values = padded_bytes(length * size_of(type));
      copy_swapped(values.data(), values.data(), length, size_of(type));
      all.set({std::move(key), type, std::move(values)});
    }
    return all;
  }

  const std::string* path_ = nullptr;  // Null for bytes in memory, which may describe NetCDF-4.
  std::int64_t size_;
  std::string read_;
  std::string_view known_;
  std::int64_t position_ = 0;
  Schema schema_;
  ClassicLayout layout_;
};

}  // namespace

bool is_classic(const std::string& path) {
  return format_named(read_at(path, 0, tag_width)).has_value();
}

ClassicHeader read_classic_header(const std::string& path) {
  return HeaderWalk(&path).walk();
}

ClassicHeader decode_classic_header(std::string_view bytes) {
  return HeaderWalk(bytes).walk();
}

}  // namespace landio
