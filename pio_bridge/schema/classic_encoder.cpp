#include "pio_bridge/schema/classic_encoder.hpp"

namespace landio {
namespace {

// Appends the parts of a header to `bytes`.
struct HeaderPen {
  std::string& bytes;
  FileFormat format;

  void number(std::int64_t value, std::int64_t width) {
    while (width-- > 0) bytes += static_cast<char>(value >> (8 * width));
  }
  void count(std::int64_t value) { number(value, count_width(format)); }
  void values(std::string_view data, std::int64_t width) {
    count(std::ssize(data) / width);
    const std::size_t at = bytes.size();
    bytes.resize(at + padded(std::ssize(data)));
    copy_swapped(data.data(), &bytes[at], std::ssize(data) / width, width);
  }
  void list(HeaderTag tag, std::int64_t length) {
    number(static_cast<int>(length == 0 ? HeaderTag::absent : tag), tag_width);
    count(length);
  }
  void attributes(const Attributes& all) {
    list(HeaderTag::attributes, std::ssize(all));
    for (const Attribute& attribute : all) {
      values(attribute.name, 1);
      number(static_cast<int>(attribute.type), tag_width);
      values(attribute.bytes, size_of(attribute.type));
    }
  }
};

}  // namespace

ClassicEncoder::ClassicEncoder(const Schema& schema, FileFormat format)
    : format_(format), start_("CDF") {
  HeaderPen pen{start_, format};
  pen.number(static_cast<int>(format), 1);
  pen.count(schema.records());
  pen.list(HeaderTag::dimensions, std::ssize(schema.dimensions()));
  for (const Dimension& dimension : schema.dimensions()) {
    pen.values(dimension.name, 1);
    // NetCDF-4 may have further unlimited dimensions, which keep their lengths.
    pen.count(dimension.unlimited && dimension.length == schema.records() ? 0 : dimension.length);
  }
  attributes_at_ = start_.size();
  pen.attributes(schema.attributes());
  for (const Variable& variable : schema.variables()) {
    all_.push_back(static_cast<int>(entries_.size()));
    Entry& entry = entries_.emplace_back(
        Entry{"", schema.bytes_per_record(variable), schema.has_records(variable)});
    HeaderPen own{entry.bytes, format};
    own.values(variable.name, 1);
    own.count(std::ssize(variable.dimensions));
    for (const std::string& name : variable.dimensions) own.count(schema.dimension_id(name));
    own.attributes(variable.attributes);
    own.number(static_cast<int>(variable.type), tag_width);
    own.count(padded(entry.data_bytes));
  }
}

std::string ClassicEncoder::start_with(const Attributes* attributes) const {
  if (attributes == nullptr) return start_;
  std::string bytes = start_.substr(0, attributes_at_);
  HeaderPen{bytes, format_}.attributes(*attributes);
  return bytes;
}

ClassicLayout ClassicEncoder::layout(std::span<const int> variables,
                                     const Attributes* attributes) const {
  if (variables.empty()) variables = all_;
  ClassicLayout layout{format_,
                       std::ssize(start_with(attributes)) + tag_width + count_width(format_)};
  std::int64_t fixed_bytes = 0;
  for (const int id : variables) {
    layout.header_bytes += std::ssize(entries_[id].bytes) + offset_width(format_);
    if (!entries_[id].has_records) fixed_bytes += padded(entries_[id].data_bytes);
  }
  constexpr std::int64_t alignment = 512;  // As PnetCDF lays files out.
  std::int64_t next_fixed = (layout.header_bytes + alignment - 1) / alignment * alignment;
  std::int64_t next_in_record = next_fixed + fixed_bytes;
  for (const int id : variables) {
    const Entry& entry = entries_[id];
    std::int64_t& next = entry.has_records ? next_in_record : next_fixed;
    layout.add(next, entry.data_bytes, entry.has_records);
    next += padded(entry.data_bytes);
  }
  return layout;
}

std::string ClassicEncoder::header(std::span<const int> variables,
                                   const Attributes* attributes) const {
  if (variables.empty()) variables = all_;
  const ClassicLayout placed = layout(variables, attributes);
  std::string bytes = start_with(attributes);
  HeaderPen pen{bytes, format_};
  pen.list(HeaderTag::variables, std::ssize(variables));
  for (std::size_t v = 0; v < variables.size(); ++v) {
    bytes += entries_[variables[v]].bytes;
    pen.number(placed.offsets[v], offset_width(format_));
  }
  return bytes;
}

}  // namespace landio
