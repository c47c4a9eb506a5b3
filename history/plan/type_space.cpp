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

Space copied_for(const Space& cells, const Dimension& types) {
  return {.points = cells.points * types.length,
          .in_history = for_each_type(cells.in_history, types),
          .in_checkpoint = for_each_type(cells.in_checkpoint, types),
          .attributes = cells.attributes,
          .types = types.length};
}

void add_names(Dataset& dataset, const std::string& dimension, Attributes attributes,
               const std::vector<std::string>& names) {
  attributes.set_text("_Encoding", "utf-8");
  attributes.set_text("cdi", "ignore");  // CDO would warn of text.
  dataset.add_texts({dimension + "_name",
                     ValueType::text,
                     {dimension, "type_name_length"},
                     std::move(attributes)},
                    names, width_of(names));
}

void add_types(Dataset& dataset, const Model& model, Level level, const Dimension& dimension) {
  std::vector<std::int32_t> codes;
  std::vector<std::string> names;
  for (const auto& [code, name] : model.catalogue.types[level]) {
    codes.push_back(code);
    names.push_back(name);
  }
  dataset.schema.define(dimension);
  dataset.add_whole({dimension.name,
                     ValueType::int32,
                     {dimension.name},
                     described(fmt::format("{} type code", format_word(level)))},
                    bytes_of(codes.data(), codes.size()));
  if (std::ranges::all_of(names, &std::string::empty)) return;
  add_names(dataset, dimension.name, described(fmt::format("{} type name", format_word(level))),
            names);
}

}  // namespace

Space type_space(const Model& model, const Space& cells, Level level) {
  const Dimension types{fmt::format("{}_type", format_word(level)),
                        std::ssize(model.catalogue.types[level])};
  Space space = copied_for(cells, types);
  space.by_type = level;
  for (const auto& [code, name] : model.catalogue.types[level])
    space.labels.push_back(name.empty() ? std::to_string(code) : name);
  space.add_coordinates = [&model, level, types](Dataset& dataset) {
    add_types(dataset, model, level, types);
  };
  return space;
}

Space group_space(const Model& model, const Space& cells, const std::vector<std::string>& names) {
  Space space = copied_for(cells, {"group", std::ssize(names)});
  for (const std::string& name : names)
    space.groups.push_back(type_set_of(*find_group(model.settings.groups, name), model.catalogue));
  space.by_type = std::ranges::min(space.groups, {}, &TypeSet::level).level;
  space.labels = names;
  space.add_coordinates = [names](Dataset& dataset) {
    add_names(dataset, "group", described("group of types"), names);
  };
  return space;
}

}  // namespace landio
