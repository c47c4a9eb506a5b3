#include "config/catalogue_file.hpp"

#include <algorithm>
#include <array>
#include <limits>
#include <set>

#include "config/characters.hpp"
#include "config/nearest_name.hpp"
#include "config/values.hpp"
#include "core/errors.hpp"
#include "core/files.hpp"
#include "core/findings.hpp"

namespace landio {
namespace {

// In the order of Type.
constexpr std::array<std::string_view, 6> type_names{"float64", "float32",  "int32",
                                                     "int64",   "logical8", "logical32"};
constexpr std::int64_t max_level_size = std::int64_t{1} << 40;

std::string optional_entry(std::string_view key, const std::string& text) {
  return text.empty() ? "" : fmt::format(", {}: {}", key, yaml_quoted(text));
}

std::string variable_line(const FieldInfo& info, bool is_history_field) {
  std::string line =
      fmt::format("  - {{name: {}, level: {}", yaml_quoted(info.name), name_of(info.level));
  std::vector<std::string> axes;
  std::ranges::transform(info.axes, std::back_inserter(axes), yaml_quoted);
  if (axes.size() == 1) line += ", axis: " + axes[0];
  if (axes.size() > 1) line += fmt::format(", axis: [{}]", joined(axes, ", "));
  if (info.type != Type::float64) {
    line += fmt::format(", type: {}", type_names.at(static_cast<std::size_t>(info.type)));
  }
  if (is_history_field) line += ", avgflag: " + flag_of(info.reduction);
  if (is_history_field && !info.default_on) line += ", default: false";
  line += optional_entry("units", info.units) + optional_entry("long_name", info.long_name) +
          optional_entry("standard_name", info.standard_name);
  if (info.landunit_mask != "unity") line += optional_entry("landunit_mask", info.landunit_mask);
  return line + "}\n";
}

std::string variable_section(std::string_view key, const std::vector<FieldInfo>& variables) {
  std::string lines;
  for (const FieldInfo& info : variables) {
    if (!info.only_by_name) lines += variable_line(info, key == "fields");
  }
  return fmt::format("{}:{}{}", key, lines.empty() ? " []\n" : "\n", lines);
}

std::string coordinate_line(const AxisInfo& axis) {
  std::vector<std::string> values;
  values.reserve(axis.coordinates.size());
  for (const double value : axis.coordinates) values.push_back(fmt::format("{}", value));
  return fmt::format("  {}: {{values: [{}]{}{}}}\n", yaml_quoted(axis.name), joined(values, ", "),
                     optional_entry("units", axis.units),
                     optional_entry("long_name", axis.long_name));
}

// Hosts may put any text in an attribute.
std::string as_attribute(const Yaml& value) {
  if (value.kind != Yaml::Kind::scalar && value.kind != Yaml::Kind::null) reject(value, "text");
  return value.text;
}

std::string as_name(const Yaml& value) {
  std::string name = as_text(value, "a name");
  if (!is_valid_name(name)) reject(value, "a name of letters, digits and _ . + -");
  return name;
}

Level as_level(const Yaml& value) {
  return as_choice<Level>(value, {{"gridcell", Level::gridcell},
                                  {"topounit", Level::topounit},
                                  {"landunit", Level::landunit},
                                  {"column", Level::column},
                                  {"pft", Level::pft},
                                  {"global", Level::global}});
}

Type as_type(const Yaml& value) {
  const auto* found = std::ranges::find(type_names, as_text(value));
  if (found == type_names.end())
    reject(value, "float64, float32, int32, int64, logical8 or logical32");
  return static_cast<Type>(found - type_names.begin());
}

const std::vector<Yaml>& as_list(const Yaml& value) {
  if (value.kind != Yaml::Kind::list && value.kind != Yaml::Kind::null) reject(value, "a list");
  return value.items;
}

[[noreturn]] void unknown_key(const std::string& key, const std::vector<std::string>& valid) {
  fail(ErrorKind::config, "unknown key; the nearest valid one is {}", nearest_name(key, valid));
}

class CatalogueReader {
 public:
  explicit CatalogueReader(std::string path) : path_(std::move(path)) {}

  Catalogue read(const Yaml& root) {
    if (root.kind != Yaml::Kind::map) {
      fail(ErrorKind::config, "{} is no field catalogue; hist_fields_list_file: true writes one",
           path_);
    }
    // What the rest refers to comes first, wherever it stands in the file.
    for (const bool definitions : {true, false}) {
      each(root, [&](const std::string& key, const Yaml& value) {
        if (definitions == (key == "subgrid" || key == "axes")) read_section(key, value);
      });
      findings_.raise(ErrorKind::config);
    }
    return std::move(catalogue_);
  }

 private:
  void report(const Yaml& at, const std::string& message) {
    findings_.error(fmt::format("{}:{}", path_, at.line), message);
  }

  template <class Action>
  void each(const Yaml& map, const Action& action) {
    if (map.kind != Yaml::Kind::map && map.kind != Yaml::Kind::null) reject(map, "a mapping");
    std::set<std::string> seen;
    for (std::size_t i = 0; i < map.keys.size() && findings_.errors().size() < max_suggestions;
         ++i) {
      try {
        const std::string key = as_name(map.keys[i]);
        if (!seen.insert(key).second) fail(ErrorKind::config, "repeated key; keep one");
        action(key, map.items[i]);
      } catch (const Error& error) {
        report(map.keys[i], fmt::format("{}: {}", printable(map.keys[i].text), error.what()));
      }
    }
  }

  void read_section(const std::string& section, const Yaml& content) {
    if (section == "subgrid") {
      each(content, [&](const std::string& key, const Yaml& value) {
        const Level level = as_level({.kind = Yaml::Kind::scalar, .text = key});
        if (level == Level::global) fail(ErrorKind::config, "it has no size; remove it");
        catalogue_.sizes[level] = as_integer(value, 0, max_level_size);
      });
    } else if (section == "axes") {
      each(content, [&](const std::string& key, const Yaml& value) {
        catalogue_.axes.push_back({key, as_integer(value, 1, max_count)});
      });
    } else if (section == "coordinates") {
      each(content, [&](const std::string& key, const Yaml& value) {
        read_coordinates(axis_named(key), value);
      });
    } else if (section == "fields") {
      catalogue_.fields = read_variables(content, false);
    } else if (section == "constants") {
      catalogue_.constants = read_variables(content, false);
    } else if (section == "states") {
      catalogue_.states = read_variables(content, true);
    } else {
      unknown_key(section, {"subgrid", "axes", "coordinates", "fields", "constants", "states"});
    }
  }

  AxisInfo& axis_named(const std::string& name) {
    const auto found = std::ranges::find(catalogue_.axes, name, &AxisInfo::name);
    if (found == catalogue_.axes.end()) fail(ErrorKind::config, "add {} to 'axes'", name);
    return *found;
  }

  void read_coordinates(AxisInfo& axis, const Yaml& map) {
    each(map, [&](const std::string& key, const Yaml& value) {
      if (key == "units" || key == "long_name") {
        (key == "units" ? axis.units : axis.long_name) = as_attribute(value);
        return;
      }
      if (key != "values") unknown_key(key, {"values", "units", "long_name"});
      if (std::ssize(as_list(value)) != axis.size) {
        fail(ErrorKind::config, "give {} values, the size of {}", axis.size, axis.name);
      }
      constexpr double largest = std::numeric_limits<double>::max();
      for (const Yaml& item : value.items) {
        axis.coordinates.push_back(as_number(item, -largest, largest));
      }
    });
  }

  void read_level(FieldInfo& info, const Yaml& value, bool is_state) const {
    info.level = as_level(value);
    const bool known = info.level == Level::global
                           ? is_state
                           : !catalogue_.sizes[Level::gridcell] || catalogue_.sizes[info.level];
    if (!known) reject(value, "a level that 'subgrid' lists");
  }

  void read_axes(FieldInfo& info, const Yaml& value) {
    if (value.kind != Yaml::Kind::list) {
      info.axes = {axis_named(as_name(value)).name};
      return;
    }
    if (value.items.size() > 2) fail(ErrorKind::config, "give at most two axes");
    for (const Yaml& item : value.items) info.axes.push_back(axis_named(as_name(item)).name);
  }

  void read_property(FieldInfo& info, const std::string& key, const Yaml& value, bool is_state) {
    if (key == "name") {
      info.name = as_name(value);
    } else if (key == "level") {
      read_level(info, value, is_state);
    } else if (key == "axis") {
      read_axes(info, value);
    } else if (key == "type") {
      info.type = as_type(value);
    } else if (key == "avgflag") {
      info.reduction = as_reduction(value);
    } else if (key == "default") {
      info.default_on = as_logical(value);
    } else if (key == "units") {
      info.units = as_attribute(value);
    } else if (key == "long_name") {
      info.long_name = as_attribute(value);
    } else if (key == "standard_name") {
      info.standard_name = as_attribute(value);
    } else if (key == "landunit_mask") {
      info.landunit_mask = as_attribute(value);
    } else {
      unknown_key(key, {"name", "level", "axis", "type", "avgflag", "default", "units", "long_name",
                        "standard_name", "landunit_mask"});
    }
  }

  std::vector<FieldInfo> read_variables(const Yaml& list, bool is_state) {
    std::vector<FieldInfo> variables;
    std::set<std::string> names;
    for (const Yaml& item : as_list(list)) {
      if (findings_.errors().size() >= max_suggestions) break;
      FieldInfo& info = variables.emplace_back(FieldInfo{.name = "", .level = Level::column});
      each(item, [&](const std::string& key, const Yaml& value) {
        read_property(info, key, value, is_state);
      });
      if (std::ranges::count(item.keys, "name", &Yaml::text) == 0) {
        report(item, "this entry has no name; add one");
      }
      if (!info.name.empty() && !names.insert(info.name).second) {
        report(item, info.name + " is listed twice; keep one");
      }
    }
    return variables;
  }

  std::string path_;
  Catalogue catalogue_;
  Findings findings_;
};

}  // namespace

std::string catalogue_to_yaml(const Catalogue& catalogue) {
  std::vector<std::string> sizes;
  for (const Level level : subgrid_levels) {
    if (const auto size = catalogue.sizes[level]) {
      sizes.push_back(fmt::format("{}: {}", name_of(level), *size));
    }
  }
  std::vector<std::string> axes;
  std::string coordinates;
  for (const AxisInfo& axis : catalogue.axes) {
    axes.push_back(fmt::format("{}: {}", yaml_quoted(axis.name), axis.size));
    if (!axis.coordinates.empty()) coordinates += coordinate_line(axis);
  }
  return fmt::format("subgrid: {{{}}}\naxes: {{{}}}\n", joined(sizes, ", "), joined(axes, ", ")) +
         (coordinates.empty() ? "" : "coordinates:\n" + coordinates) +
         variable_section("fields", catalogue.fields) +
         variable_section("constants", catalogue.constants) +
         variable_section("states", catalogue.states);
}

Catalogue read_catalogue(const std::string& path) {
  return CatalogueReader(path).read(parse_yaml(read_text(path, max_catalogue_bytes), path));
}

}  // namespace landio
