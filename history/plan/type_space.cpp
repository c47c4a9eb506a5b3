#include <algorithm>

#include "history/plan/space.hpp"

namespace landio {
namespace {

Positions for_each_type(const Positions& cells, const Dimension& types) {
  std::vector<std::int64_t> positions;
  for (const std::int64_t cell : cells.where->positions) {
    for (std::int64_t type = 0; type < types.length; ++type) {
      positions.push_back(type * cells.where->size + cell);
    }
  }
  Positions placed{cells.dimensions,
                   make_distribution(types.length * cells.where->size, std::move(positions))};
  placed.dimensions.insert(placed.dimensions.begin(), types);
  return placed;
}

void add_types(Dataset& dataset, const Model& model, Level level, const Dimension& dimension) {
  std::vector<std::int32_t> codes;
  std::vector<std::string> names;
  std::int64_t longest = 0;
  for (const auto& [code, name] : model.catalogue.types[level]) {
    codes.push_back(code);
    names.push_back(name);
    longest = std::max(longest, std::ssize(name));
  }
  dataset.schema.define(dimension);
  dataset.add_whole({dimension.name,
                     ValueType::int32,
                     {dimension.name},
                     described(fmt::format("{} type code", format_word(level)))},
                    bytes_of(codes.data(), codes.size()));
  if (longest == 0) return;
  // CDO would warn of text.
  dataset.add_texts({dimension.name + "_name",
                     ValueType::text,
                     {dimension.name, "type_name_length"},
                     {{"long_name", fmt::format("{} type name", format_word(level))},
                      {"_Encoding", "utf-8"},
                      {"cdi", "ignore"}}},
                    names, longest);
}

}  // namespace

Space type_space(const Model& model, const Space& cells, Level level) {
  const Dimension types{fmt::format("{}_type", format_word(level)),
                        std::ssize(model.catalogue.types[level])};
  return {cells.points * types.length,
          for_each_type(cells.in_history, types),
          for_each_type(cells.in_checkpoint, types),
          cells.attributes,
          [&model, level, types](Dataset& dataset) { add_types(dataset, model, level, types); },
          level,
          types.length};
}

}  // namespace landio
