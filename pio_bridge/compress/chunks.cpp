#include "pio_bridge/compress/chunks.hpp"

#include <algorithm>

namespace landio {
namespace {

constexpr std::int64_t least_chunk_bytes = 4 << 20;

std::int64_t divided_up(std::int64_t a, std::int64_t b) {
  return (a + b - 1) / b;
}

bool is_time_or_its_bounds(const Schema& schema, const Variable& variable) {
  const Variable* time = schema.find_variable(variable.dimensions.front());
  return time != nullptr &&
         (time == &variable || time->attributes.text("bounds") == variable.name ||
          time->attributes.text("climatology") == variable.name);
}

// It divides the count of records. Tools that join files take a short last chunk for a full one.
std::int64_t records_per_chunk(std::int64_t records, std::int64_t least) {
  std::int64_t chunks = std::max<std::int64_t>(records / least, 1);
  while (records % chunks != 0) --chunks;
  return std::max<std::int64_t>(records / chunks, 1);
}

// A chunk's part of one record, or of a variable without records, is a range of its values.
struct Cut {
  hdf5::Lengths shape;
  std::int64_t records = 1;
  std::int64_t values = 1;
  std::int64_t period = 1;  // A range is cut short at each multiple of this.
};

Cut cut_of(const Schema& schema, const Variable& variable) {
  const hdf5::Lengths shape = schema.shape(variable);
  const bool has_records = schema.has_records(variable);
  Cut cut{hdf5::Lengths(shape.size(), 1)};
  std::int64_t least = least_chunk_bytes / size_of(variable.type);
  if (has_records) {
    if (is_time_or_its_bounds(schema, variable)) least = std::max(least, schema.values(variable));
    cut.shape.front() = cut.records =
        records_per_chunk(schema.records(), divided_up(least, schema.values_per_record(variable)));
  }
  for (auto d = std::ssize(shape); d-- > (has_records ? 1 : 0) && cut.values == cut.period;) {
    const std::int64_t parts = shape[d] / divided_up(least, cut.records * cut.values);
    cut.shape[d] = divided_up(shape[d], std::max<std::int64_t>(parts, 1));
    cut.values *= cut.shape[d];
    cut.period *= shape[d];
  }
  return cut;
}

// Short runs are read with many of their neighbours, or each would take a call of its own.
bool has_room_for(const Stretch& stretch, const Chunk& chunk) {
  constexpr std::int64_t page_bytes = 4096;
  const std::int64_t gap = chunk.offset - stretch.offset() - stretch.width();
  const std::int64_t most = stretch.width() < 4 * page_bytes ? 16 << 20 : 1 << 20;
  return chunk.runs == stretch.chunks.front().runs && gap >= 0 && gap < page_bytes &&
         stretch.bytes + chunk.bytes <= most;
}

}  // namespace

ChunkPlan::ChunkPlan(const ClassicHeader& header) {
  const auto& [schema, layout, bytes] = header;
  for (int v = 0; v < std::ssize(schema.variables()); ++v) {
    const Variable& variable = schema.variables()[v];
    const std::int64_t records = schema.has_records(variable) ? schema.records() : 1;
    const std::int64_t values = schema.values_per_record(variable);
    const std::int64_t width = size_of(variable.type);
    Cut cut = cut_of(schema, variable);
    std::int64_t index = 0;
    for (std::int64_t record = 0; record < records; record += cut.records) {
      for (std::int64_t first = 0; first < values;) {
        const std::int64_t count = std::min(cut.values, cut.period - first % cut.period);
        chunks.push_back({v, index++,
                          layout.offsets[v] + record * layout.record_bytes + first * width,
                          count * width, cut.records, cut.records * cut.values * width});
        first += count;
      }
    }
    storage.push_back({std::move(cut.shape), std::vector<hdf5::Extent>(index)});
  }

  std::ranges::sort(chunks, {},
                    [](const Chunk& chunk) { return std::pair(chunk.runs, chunk.offset); });
  for (const Chunk& chunk : chunks) {
    if (stretches.empty() || !has_room_for(stretches.back(), chunk)) stretches.push_back({0, {}});
    Stretch& last = stretches.back();
    last.bytes += chunk.bytes;
    last.chunks = {&chunk - last.chunks.size(), last.chunks.size() + 1};
  }
}

}  // namespace landio
