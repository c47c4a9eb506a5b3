#include "pio_bridge/schema/classic_encoder.hpp"

#include <algorithm>
#include <numeric>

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
    : format_(format), records_(schema.records()) {
  for (const Dimension& dimension : schema.dimensions()) {
    HeaderPen pen{dimensions_.emplace_back(), format};
    pen.values(stored_name(dimension.name), 1);
    // NetCDF-4 may have further unlimited dimensions, which keep their lengths.
    pen.count(dimension.unlimited && dimension.length == records_ ? 0 : dimension.length);
  }
  HeaderPen{attributes_, format}.attributes(schema.attributes());
  for (const Variable& variable : schema.variables()) {
    all_.push_back(static_cast<int>(entries_.size()));
    Entry& entry = entries_.emplace_back(
        Entry{"", {}, "", schema.bytes_per_record(variable), schema.has_records(variable)});
    HeaderPen{entry.name, format}.values(stored_name(variable.name), 1);
    for (const auto& name : variable.dimensions)
      entry.dimensions.push_back(schema.dimension_id(name));
    HeaderPen rest{entry.rest, format};
    rest.attributes(variable.attributes);
    rest.number(static_cast<int>(variable.type), tag_width);
    rest.count(padded(entry.data_bytes));
  }
}

std::vector<int> ClassicEncoder::dimensions_of(std::span<const int> variables) const {
  std::vector<int> ids(variables.empty() ? dimensions_.size() : 0);
  std::iota(ids.begin(), ids.end(), 0);
  for (const int id : variables)
    std::ranges::copy(entries_[id].dimensions, std::back_inserter(ids));
  std::ranges::sort(ids);
  ids.erase(std::unique(ids.begin(), ids.end()), ids.end());
  return ids;
}

std::string ClassicEncoder::start_of(std::span<const int> dimensions,
                                     const Attributes* attributes) const {
  std::string bytes = "CDF";
  HeaderPen pen{bytes, format_};
  pen.number(static_cast<int>(format_), 1);
  pen.count(records_);
  pen.list(HeaderTag::dimensions, std::ssize(dimensions));
  for (const int id : dimensions) bytes += dimensions_[id];
  if (attributes == nullptr) return bytes + attributes_;
  pen.attributes(*attributes);
  return bytes;
}

ClassicLayout ClassicEncoder::layout(std::span<const int> variables,
                                     const Attributes* attributes) const {
  return layout_after(std::ssize(start_of(dimensions_of(variables), attributes)),
                      variables.empty() ? all_ : variables);
}

ClassicLayout ClassicEncoder::layout_after(std::int64_t start_bytes,
                                           std::span<const int> variables) const {
  ClassicLayout layout{format_, start_bytes + tag_width + count_width(format_)};
  std::int64_t fixed_bytes = 0;
  for (const int id : variables) {
    const Entry& entry = entries_[id];
    layout.header_bytes += std::ssize(entry.name) +
                           (1 + std::ssize(entry.dimensions)) * count_width(format_) +
                           std::ssize(entry.rest) + offset_width(format_);
    if (!entry.has_records) fixed_bytes += padded(entry.data_bytes);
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
  const std::vector<int> dimensions = dimensions_of(variables);
  if (variables.empty()) variables = all_;
  std::string bytes = start_of(dimensions, attributes);
  const ClassicLayout placed = layout_after(std::ssize(bytes), variables);
  HeaderPen pen{bytes, format_};
  pen.list(HeaderTag::variables, std::ssize(variables));
  for (std::size_t v = 0; v < variables.size(); ++v) {
    const Entry& entry = entries_[variables[v]];
    bytes += entry.name;
    pen.count(std::ssize(entry.dimensions));
    for (const int id : entry.dimensions)
      pen.count(std::ranges::lower_bound(dimensions, id) - dimensions.begin());
    bytes += entry.rest;
    pen.number(placed.offsets[v], offset_width(format_));
  }
  return bytes;
}

}  // namespace landio
