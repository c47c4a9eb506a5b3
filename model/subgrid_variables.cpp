#include "model/subgrid_variables.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <limits>

namespace landio {
namespace {

struct Spellings {
  std::string_view history;
  std::string_view restart;

  [[nodiscard]] std::string_view in(Naming naming) const {
    return naming.file == Naming::File::history ? history : restart;
  }
};

struct LevelNames {
  std::string_view prefix;
  Spellings index;   // Of an ancestor on this level.
  Spellings weight;  // Within an ancestor on this level.
  Spellings type;    // Of the point itself.
  Spellings ancestors_type{};
};

constexpr PerLevel<LevelNames> level_names{{{
    {"grid", {"gi", "gridcell_index"}, {"wtgcell", "wtxy"}, {}},
    {"topo", {"topounit", "topounit_index"}, {"wttopounit", "wttopounit"}, {"itype", "ityp"}},
    {"land",
     {"li", "landunit_index"},
     {"wtlunit", "wtlnd"},
     {"ityplunit", "ityplun"},
     {"itype_lunit", "ityplun"}},
    {"cols",
     {"ci", "column_index"},
     {"wtcol", "wtcol"},
     {"itype_col", "ityp"},
     {"itype_col", "itypcol"}},
    {"pfts", {}, {}, {"itype_veg", "itypveg"}},
}}};

std::string_view type_suffix(Level level, Level upper, Naming naming) {
  return (upper == level ? level_names[upper].type : level_names[upper].ancestors_type).in(naming);
}

bool is_among_few(Level level, std::string_view suffix) {
  if (level == Level::topounit && (suffix == "active" || suffix == "wtxy")) return false;
  return suffix != "gi" && suffix != "li" && suffix != "ci" && suffix != "itype_col";
}

// Adds variables on one level. Each `value` takes an index into the level's members.
class LevelVariables {
 public:
  LevelVariables(Dataset& dataset, Level level, const Points& points, Naming naming)
      : dataset_(dataset), level_(level), points_(points), naming_(naming) {}

  template <class T, class Value>
  void add(std::string_view suffix, std::string_view meaning, std::string_view units,
           const Value& value, bool with_time = false) {
    const std::string name = subgrid_name(level_, suffix);
    if (dataset_.schema.find_variable(name) != nullptr) return;
    if (naming_.few && !is_among_few(level_, suffix)) return;
    Attributes attributes = described(fmt::format("{} {}", format_word(level_), meaning), units);
    if (naming_.with_standard_names && units.starts_with("degrees"))
      attributes.set_text("standard_name", meaning);
    std::vector dimensions{std::string(format_word(level_))};
    if (with_time) {
      dataset_.schema.define(Dimension{"time", 0, true});
      dimensions.insert(dimensions.begin(), "time");
    }
    dataset_.add(with_fill_value({name, value_type_of<T>(), dimensions, attributes}), points_.where,
                 computed<T>(value));
  }

  // Indices in files count from 1, and are 32-bit integers wherever those suffice.
  template <class Value>
  void add_index(std::string_view suffix, std::string_view meaning, std::int64_t largest,
                 const Value& value) {
    const auto from_one = [value](LocalIndex m) { return value(m) + 1; };
    if (largest > std::numeric_limits<std::int32_t>::max()) {
      add<std::int64_t>(suffix, meaning, "", from_one);
    } else {
      add<std::int32_t>(suffix, meaning, "", from_one);
    }
  }

 private:
  Dataset& dataset_;
  Level level_;
  const Points& points_;
  Naming naming_;
};

void add_location(LevelVariables& variables, const GridMap& grid, const LevelMap& map,
                  const Points& points) {
  const auto cell = [&map, &points](LocalIndex m) { return map.cell[points.members[m]]; };
  const std::int64_t row = grid.row_length();
  variables.add<double>("lon", "longitude", "degrees_east",
                        [&grid, cell](LocalIndex m) { return grid.lon[cell(m)]; });
  variables.add<double>("lat", "latitude", "degrees_north",
                        [&grid, cell](LocalIndex m) { return grid.lat[cell(m)]; });
  variables.add_index("ixy", "longitude index", row, [&grid, cell, row](LocalIndex m) {
    return grid.ids->positions[cell(m)] % row;
  });
  variables.add_index(
      "jxy", "latitude index", grid.ids->size / row,
      [&grid, cell, row](LocalIndex m) { return grid.ids->positions[cell(m)] / row; });
}

// With `weights` it adds the types that change, and without them the others.
void add_types(LevelVariables& variables, const Hierarchy& hierarchy, Level level,
               const Points& points, Naming naming, const Weights* weights) {
  const auto add_type = [&](Level upper, std::string_view meaning) {
    if (!hierarchy.has(upper)) return;
    const LevelMap& map = *hierarchy.levels[upper];
    if (!map.type || map.changing_type.has_value() != (weights != nullptr)) return;
    const auto& type = weights != nullptr ? weights->types(hierarchy, upper) : *map.type;
    variables.add<std::int32_t>(type_suffix(level, upper, naming), meaning, "",
                                [&hierarchy, &points, &type, level, upper](LocalIndex m) {
                                  return type[hierarchy.ancestor(level, points.members[m], upper)];
                                });
  };
  add_type(level, "type");
  if (level > Level::landunit) add_type(Level::landunit, "landunit type");
  if (level > Level::column) add_type(Level::column, "column type");
}

}  // namespace

std::string subgrid_name(Level level, std::string_view suffix) {
  return fmt::format("{}1d_{}", level_names[level].prefix, suffix);
}

std::string restart_type_name(Level level, Level upper) {
  return subgrid_name(level, type_suffix(level, upper, {}));
}

bool is_subgrid_name(const std::string& name) {
  for (const Level level : subgrid_levels) {
    const std::string prefix = subgrid_name(level, "");
    if (!name.starts_with(prefix)) continue;
    std::vector<std::string_view> suffixes{"lon", "lat", "ixy", "jxy"};
    if (level != Level::gridcell)
      suffixes.insert(suffixes.end(), {"active", type_suffix(level, level, {})});
    for (const Level upper : subgrid_levels) {
      if (upper >= level) break;
      const LevelNames& names = level_names[upper];
      suffixes.insert(suffixes.end(),
                      {names.index.restart, names.weight.restart, names.ancestors_type.restart});
    }
    return name != prefix && std::ranges::count(suffixes, name.substr(prefix.size())) > 0;
  }
  return false;
}

void add_subgrid_structure(Dataset& dataset, const Hierarchy& hierarchy, const Selection& selection,
                           Naming naming) {
  for (const Level level : subgrid_levels) {
    if (!selection[level]) continue;
    const Points& points = *selection[level];
    LevelVariables variables(dataset, level, points, naming);
    add_location(variables, hierarchy.grid, *hierarchy.levels[level], points);
    add_types(variables, hierarchy, level, points, naming, nullptr);

    for (const Level upper : subgrid_levels) {
      if (upper >= level || !selection[upper]) continue;
      const auto& starts = selection[upper]->starts;
      const auto& order = hierarchy.levels[upper]->order_in_cell;
      variables.add_index(level_names[upper].index.in(naming),
                          fmt::format("index of its {}", format_word(upper)),
                          selection[upper]->where->size,
                          [&hierarchy, &points, &starts, &order, level, upper](LocalIndex m) {
                            return starts[points.slots[m]] +
                                   order[hierarchy.ancestor(level, points.members[m], upper)];
                          });
    }
  }
}

bool is_subgrid_structure(const Hierarchy& hierarchy, const std::string& name) {
  if (name.find("1d_") == std::string::npos) return false;
  Dataset structure;
  for (const Level level : subgrid_levels) {
    if (hierarchy.has(level))
      structure.schema.define(Dimension{std::string(format_word(level)), 1});
  }
  add_subgrid_structure(structure, hierarchy, hierarchy.all, {});
  return structure.schema.find_variable(name) != nullptr;
}

void add_subgrid_weights(Dataset& dataset, const Hierarchy& hierarchy, const Selection& selection,
                         const Weights& weights, Naming naming) {
  for (const Level level : std::span(subgrid_levels).subspan(1)) {
    if (!selection[level]) continue;
    const auto& members = selection[level]->members;
    LevelVariables variables(dataset, level, *selection[level], naming);
    add_types(variables, hierarchy, level, *selection[level], naming, &weights);
    variables.add<std::int32_t>(
        "active", "is active (1) or not (0)", "",
        [&active = weights.active[level], &members](LocalIndex m) { return active[members[m]]; });
    for (const Level upper : subgrid_levels) {
      if (upper >= level || !selection[upper]) continue;
      variables.add<double>(
          level_names[upper].weight.in(naming), fmt::format("weight in its {}", format_word(upper)),
          "",
          [&hierarchy, &weights, &members, level, upper](LocalIndex m) {
            return weights.share(hierarchy, level, members[m], upper);
          },
          naming.weights_with_time);
    }
  }
}

}  // namespace landio
