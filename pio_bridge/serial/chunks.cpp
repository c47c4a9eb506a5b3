#include "pio_bridge/serial/chunks.hpp"

#include <algorithm>

namespace landio {
namespace {

constexpr std::int64_t most_chunk_values = 1 << 18;  // Holds a half-degree map.
constexpr std::int64_t small_chunk_values = 1 << 13;
constexpr std::int64_t most_range_bytes = 4 << 20;

std::int64_t parts_of(std::int64_t length, std::int64_t part) {
  return (length + part - 1) / part;
}

}  // namespace

std::vector<std::int64_t> chunk_shape(const Schema& schema, const Variable& variable) {
  const auto shape = schema.shape(variable);
  std::vector<std::int64_t> chunk(shape.size(), 1);
  std::int64_t values = 1;
  for (std::size_t d = shape.size(); d-- > 0;) {
    const bool horizontal = d + 1 == shape.size() || variable.dimensions[d] == "lat";
    const std::int64_t room = (horizontal ? most_chunk_values : small_chunk_values) / values;
    const std::int64_t length = std::max<std::int64_t>(shape[d], 1);
    chunk[d] = parts_of(length, parts_of(length, std::max<std::int64_t>(room, 1)));
    if (chunk[d] < length) break;
    values *= length;
  }
  return chunk;
}

std::optional<ChunkWalk::Range> ChunkWalk::next(std::int64_t bytes) {
  const auto& variables = schema_->variables();
  while (variable_ < variables.size() && first_ == schema_->values(variables[variable_])) {
    ++variable_;
    first_ = 0;
  }
  if (variable_ == variables.size()) return std::nullopt;

  const Variable& variable = variables[variable_];
  const auto shape = schema_->shape(variable);
  const auto chunk = chunk_shape(*schema_, variable);
  std::int64_t chunk_values = 1;
  std::int64_t period = 1;  // A chunk is cut short at each multiple of this.
  for (std::size_t d = shape.size(); d-- > 0 && period == chunk_values;) {
    chunk_values *= chunk[d];
    period *= shape[d];
  }
  const std::int64_t values = schema_->values(variable);
  Range range{&variable, first_, 0};
  do {
    first_ += std::min(chunk_values, period - first_ % period);
    range.count = first_ - range.first;
  } while (first_ < values && range.bytes() < std::min(bytes, most_range_bytes));
  return range;
}

}  // namespace landio
