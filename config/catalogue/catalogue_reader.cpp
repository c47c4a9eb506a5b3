#include <algorithm>
#include <limits>
#include <set>

#include "config/catalogue/catalogue_file.hpp"
#include "config/text/characters.hpp"
#include "config/text/nearest_name.hpp"
#include "config/values.hpp"
#include "core/errors.hpp"
#include "core/files.hpp"
#include "core/findings.hpp"
#include "core/text.hpp"

namespace landio {
namespace {

constexpr std::int64_t max_level_size = std::int64_t{1} << 40;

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

Level as_subgrid_level(const Yaml& value) {
  const std::string name = to_lower(as_text(value));
  for (const Level level : subgrid_levels) {
    if (name == format_word(level)) return level;
  }
  reject(value, "gridcell, topounit, landunit, column or pft");
}

void read_type(const Yaml& value, FieldInfo& info) {
  for (int type = 0; type <= static_cast<int>(Type::logical32); ++type) {
    info.set_type(static_cast<Type>(type));
    if (type_word(info) == as_text(value)) return;
  }
  reject(value, "float64, float32, int32, int64, logical8 or logical32");
}

const std::vector<Yaml>& as_list(const Yaml& value) {
  if (value.kind != Yaml::Kind::list && value.kind != Yaml::Kind::null) reject(value, "a list");
  return value.items;
}

std::vector<double> as_numbers(const Yaml& list, std::int64_t count, const std::string& reason) {
  if (std::ssize(as_list(list)) != count)
    fail(ErrorKind::config, "give {} values, {}", count, reason);
  constexpr double largest = std::numeric_limits<double>::max();
  std::vector<double> numbers;
  numbers.reserve(count);
  for (const Yaml& item : list.items) numbers.push_back(as_number(item, -largest, largest));
  return numbers;
}

std::map<std::int32_t, std::string> as_type_names(const Yaml& map) {
  if (map.kind != Yaml::Kind::map) reject(map, "codes with their names, as in {1: soil, 5: lake}");
  if (std::ssize(map.keys) > max_type_codes) {
    fail(ErrorKind::config, "give at most {} type codes", max_type_codes);
  }
  using Limits = std::numeric_limits<std::int32_t>;
  std::map<std::int32_t, std::string> types;
  for (std::size_t i = 0; i < map.keys.size(); ++i) {
    const auto code = as_integer(map.keys[i], Limits::min(), Limits::max());
    if (!types.emplace(code, as_attribute(map.items[i])).second) {
      fail(ErrorKind::config, "code {} is listed twice; keep one", code);
    }
  }
  return types;
}

[[noreturn]] void unknown_key(const std::string& key, const std::vector<std::string>& valid) {
  fail(ErrorKind::config, "unknown key; {}",
       suggesting("the nearest valid one is ", nearest_name(key, valid),
                  "use one of " + joined(valid, ", ")));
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
  enum class Section { fields, constants, states };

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
        const Level level = as_subgrid_level({.kind = Yaml::Kind::scalar, .text = key});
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
    } else if (section == "typed") {
      catalogue_.typed = {};
      for (const Yaml& item : as_list(content)) catalogue_.typed[as_subgrid_level(item)] = true;
    } else if (section == "types") {
      each(content, [&](const std::string& key, const Yaml& value) {
        const Level level = as_subgrid_level({.kind = Yaml::Kind::scalar, .text = key});
        catalogue_.types[level] = as_type_names(value);
      });
    } else if (section == "landfrac") {
      catalogue_.has_landfrac = as_logical(content);
    } else if (section == "area") {
      catalogue_.has_area = as_logical(content);
    } else if (section == "corners") {
      catalogue_.corners = as_integer(content, 0, max_count);
    } else if (section == "attribute_bytes") {
      each(content, [&](const std::string& key, const Yaml& value) {
        catalogue_.attribute_bytes[key] = as_integer(value, 0, max_catalogue_bytes);
      });
    } else if (section == "fields") {
      catalogue_.fields = read_variables(content, Section::fields);
    } else if (section == "constants") {
      catalogue_.constants = read_variables(content, Section::constants);
    } else if (section == "states") {
      catalogue_.states = read_variables(content, Section::states);
    } else {
      unknown_key(section,
                  {"subgrid", "typed", "types", "area", "landfrac", "corners", "attribute_bytes",
                   "axes", "coordinates", "fields", "constants", "states"});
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
      } else if (key == "positive") {
        axis.positive = as_attribute(value);
      } else if (key == "values") {
        axis.coordinates = as_numbers(value, axis.size, "the size of " + axis.name);
      } else if (key == "bounds") {
        axis.bounds = as_numbers(value, axis.size + 1, "one more than the size of " + axis.name);
      } else {
        unknown_key(key, {"values", "units", "long_name", "positive", "bounds"});
      }
    });
  }

  void read_level(FieldInfo& info, const Yaml& value, Section section) const {
    const bool is_global = section != Section::fields && value.text == "global";
    info.level = is_global ? Level::global : as_subgrid_level(value);
    const auto& sizes = catalogue_.sizes;
    if (info.level != Level::global && sizes[Level::gridcell] && !sizes[info.level]) {
      reject(value, "a level that 'subgrid' lists");
    }
  }

  void read_axes(FieldInfo& info, const Yaml& value) {
    if (value.kind != Yaml::Kind::list) {
      info.axes = {axis_named(as_name(value)).name};
      return;
    }
    if (value.items.size() > 2) fail(ErrorKind::config, "give at most two axes");
    std::int64_t planes = 1;
    for (const Yaml& item : value.items) {
      const AxisInfo& axis = axis_named(as_name(item));
      info.axes.push_back(axis.name);
      planes *= axis.size;
    }
    if (planes > max_count)
      fail(ErrorKind::config, "the axes have over {} places together", max_count);
  }

  void read_property(FieldInfo& info, const std::string& key, const Yaml& value, Section section) {
    if (key == "name") {
      info.name = as_name(value);
    } else if (key == "level") {
      read_level(info, value, section);
    } else if (key == "axis") {
      read_axes(info, value);
    } else if (key == "type") {
      read_type(value, info);
    } else if (key == "item_count" && section == Section::states) {
      info.items = as_integer(value, 0, max_level_size);
    } else if (key == "avgflag") {
      info.reduction = as_reduction(value);
    } else if (key == "default") {
      info.default_on = as_logical(value);
    } else if (key == "on_grid") {
      info.on_grid = as_logical(value);
    } else if (key == "column_scale") {
      info.has_column_scale = as_logical(value);
    } else if (key == "layers_present") {
      info.has_layers_present = as_logical(value);
    } else if (key == "absent_as_zero") {
      info.absent_as_zero = as_logical(value);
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
                        "standard_name", "landunit_mask", "on_grid", "column_scale",
                        "layers_present", "absent_as_zero"});
    }
  }

  std::vector<FieldInfo> read_variables(const Yaml& list, Section section) {
    std::vector<FieldInfo> variables;
    std::set<std::string> names;
    for (const Yaml& item : as_list(list)) {
      if (findings_.errors().size() >= max_suggestions) break;
      FieldInfo& info = variables.emplace_back(FieldInfo{.name = "", .level = Level::column});
      each(item, [&](const std::string& key, const Yaml& value) {
        read_property(info, key, value, section);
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

Catalogue read_catalogue(const std::string& path) {
  return CatalogueReader(path).read(parse_yaml(read_text(path, max_catalogue_bytes), path));
}

}  // namespace landio
