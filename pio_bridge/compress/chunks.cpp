#include "pio_bridge/compress/chunks.hpp"

#include <algorithm>

namespace landio {
namespace {

constexpr std::int64_t most_chunk_values = 1 << 18;  // Holds a half-degree map.
constexpr std::int64_t least_stretch_bytes = 1 << 20;
constexpr std::int64_t most_joined_record_bytes = 8 << 20;

// The length of the fewest equal parts that are at most `most` long.
std::int64_t even_part(std::int64_t length, std::int64_t most) {
  const auto divided = [](std::int64_t a, std::int64_t b) { return (a + b - 1) / b; };
  return length == 0 ? 1 : divided(length, divided(length, std::max<std::int64_t>(most, 1)));
}

// The same for all variables, so that one read of these records serves them all.
std::int64_t records_per_chunk(const ClassicHeader& header) {
  const Schema& schema = header.schema;
  std::int64_t most = schema.records();
  for (const Variable& variable : schema.variables()) {
    if (!schema.has_records(variable)) continue;
    most = std::min({most, most_chunk_values / schema.values_per_record(variable),
                     most_joined_record_bytes / header.layout.record_bytes});
  }
  return even_part(schema.records(), most);
}

// The chunks of one record, or of a variable without records, are ranges of its values.
struct Cut {
  hdf5::Lengths shape;
  std::int64_t values = 1;
  std::int64_t period = 1;  // A chunk is cut short at each multiple of this.
};

Cut cut_of(const hdf5::Lengths& shape, bool has_records) {
  Cut cut{hdf5::Lengths(shape.size(), 1)};
  for (auto d = std::ssize(shape); d-- > (has_records ? 1 : 0) && cut.values == cut.period;) {
    cut.shape[d] = even_part(shape[d], most_chunk_values / cut.values);
    cut.values *= cut.shape[d];
    cut.period *= shape[d];
  }
  return cut;
}

}  // namespace

ChunkPlan::ChunkPlan(const ClassicHeader& header) {
  const auto& [schema, layout, bytes] = header;
  const std::int64_t joined_records = records_per_chunk(header);
  for (int v = 0; v < std::ssize(schema.variables()); ++v) {
    const Variable& variable = schema.variables()[v];
    const bool has_records = schema.has_records(variable);
    const std::int64_t records = has_records ? schema.records() : 1;
    const std::int64_t together = has_records ? joined_records : 1;
    const std::int64_t values = schema.values_per_record(variable);
    const std::int64_t width = size_of(variable.type);
    Cut cut = cut_of(schema.shape(variable), has_records);
    if (has_records) cut.shape.front() = together;
    std::int64_t index = 0;
    for (std::int64_t record = 0; record < records; record += together) {
      for (std::int64_t first = 0; first < values;) {
        const std::int64_t count = std::min(cut.values, cut.period - first % cut.period);
        chunks.push_back(
            {v, index++, layout.offsets[v] + record * layout.record_bytes + first * width,
             count * width, std::min(together, records - record), together * cut.values * width});
        first += count;
      }
    }
    storage.push_back({std::move(cut.shape), std::vector<hdf5::Extent>(index)});
  }

  std::ranges::sort(chunks, {}, &Chunk::offset);
  for (const Chunk& chunk : chunks) {
    if (stretches.empty() || chunk.offset - stretches.back().offset >=
                                 std::max(stretches.back().bytes, least_stretch_bytes)) {
      stretches.push_back({chunk.offset, 0, {}});
    }
    Stretch& last = stretches.back();
    const std::int64_t end =
        chunk.offset + (chunk.runs - 1) * layout.record_bytes + chunk.run_bytes;
    last.bytes = std::max(last.bytes, end - last.offset);
    last.chunks = {&chunk - last.chunks.size(), last.chunks.size() + 1};
  }
}

}  // namespace landio
