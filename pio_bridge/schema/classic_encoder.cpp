#include "pio_bridge/schema/classic_encoder.hpp"

#include <bit>
#include <cstring>

#include "core/vectorised.hpp"

namespace landio {
namespace {

template <class Word>
LANDIO_VECTORISED void swap_words(char* values, std::int64_t count) {
  for (std::int64_t i = 0; i < count; ++i, values += sizeof(Word)) {
    Word word = 0;
    std::memcpy(&word, values, sizeof(Word));
    if constexpr (sizeof(Word) == 8) word = __builtin_bswap64(word);
    if constexpr (sizeof(Word) == 4) word = __builtin_bswap32(word);
    if constexpr (sizeof(Word) == 2) word = __builtin_bswap16(word);
    std::memcpy(values, &word, sizeof(Word));
  }
}

// Appends the parts of a header to `bytes`.
struct HeaderPen {
  enum class Tag { absent = 0, dimensions = 10, variables = 11, attributes = 12 };

  std::string& bytes;
  FileFormat format;

  void number(std::int64_t value, std::int64_t width) {
    while (width-- > 0) bytes += static_cast<char>(value >> (8 * width));
  }
  void count(std::int64_t value) { number(value, count_width(format)); }
  void values(std::string data, std::int64_t width) {
    count(std::ssize(data) / width);
    to_file_order(data.data(), std::ssize(data) / width, width);
    data.resize(padded(std::ssize(data)));
    bytes += data;
  }
  void list(Tag tag, std::int64_t length) {
    number(static_cast<int>(length == 0 ? Tag::absent : tag), tag_width);
    count(length);
  }
  void attributes(const Attributes& all) {
    list(Tag::attributes, std::ssize(all));
    for (const Attribute& attribute : all) {
      values(attribute.name, 1);
      number(static_cast<int>(attribute.type), tag_width);
      values(attribute.bytes, size_of(attribute.type));
    }
  }
};

}  // namespace

void to_file_order(char* values, std::int64_t count, std::int64_t width) {
  if (std::endian::native == std::endian::big || width == 1) return;
  with_word_of(width, [&](auto zero) { swap_words<decltype(zero)>(values, count); });
}

ClassicEncoder::ClassicEncoder(const Schema& schema, FileFormat format)
    : format_(format), start_("CDF") {
  HeaderPen pen{start_, format};
  pen.number(static_cast<int>(format), 1);
  pen.count(1);
  pen.list(HeaderPen::Tag::dimensions, std::ssize(schema.dimensions()));
  for (const Dimension& dimension : schema.dimensions()) {
    pen.values(dimension.name, 1);
    pen.count(dimension.unlimited ? 0 : dimension.length);
  }
  pen.attributes(schema.attributes());
  for (const Variable& variable : schema.variables()) {
    Entry& entry = entries_.emplace_back(
        Entry{"", padded(schema.values_per_record(variable) * size_of(variable.type)),
              schema.has_records(variable)});
    HeaderPen own{entry.bytes, format};
    own.values(variable.name, 1);
    own.count(std::ssize(variable.dimensions));
    for (const std::string& name : variable.dimensions) own.count(schema.dimension_id(name));
    own.attributes(variable.attributes);
    own.number(static_cast<int>(variable.type), tag_width);
    own.count(entry.data_bytes);
  }
}

ClassicLayout ClassicEncoder::layout(std::span<const int> variables) const {
  ClassicLayout layout{format_, std::ssize(start_) + tag_width + count_width(format_)};
  std::int64_t fixed_bytes = 0;
  for (const int id : variables) {
    const Entry& entry = entries_[id];
    layout.header_bytes += std::ssize(entry.bytes) + offset_width(format_);
    std::int64_t& used = entry.has_records ? layout.record_bytes : fixed_bytes;
    layout.offsets.push_back(used);
    used += entry.data_bytes;
  }
  for (std::size_t v = 0; v < variables.size(); ++v) {
    layout.offsets[v] +=
        data_start(layout.header_bytes) + (entries_[variables[v]].has_records ? fixed_bytes : 0);
  }
  return layout;
}

std::string ClassicEncoder::header(std::span<const int> variables) const {
  const ClassicLayout placed = layout(variables);
  std::string bytes = start_;
  HeaderPen pen{bytes, format_};
  pen.list(HeaderPen::Tag::variables, std::ssize(variables));
  for (std::size_t v = 0; v < variables.size(); ++v) {
    bytes += entries_[variables[v]].bytes;
    pen.number(placed.offsets[v], offset_width(format_));
  }
  bytes.resize(data_start(placed.header_bytes));
  return bytes;
}

}  // namespace landio
