#include <algorithm>
#include <functional>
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

// The keys that a mapping may have, each with what takes its value.
using KeyReaders = std::vector<std::pair<std::string, std::function<void(const Yaml&)>>>;

template <class Member, class Parse>
auto setter(Member& member, Parse parse) {
  return [&member, parse = std::move(parse)](const Yaml& value) { member = parse(value); };
}

void read_key(const KeyReaders& readers, const std::string& key, const Yaml& value) {
  std::vector<std::string> valid;
  for (const auto& [name, read] : readers) {
    if (name == key) return read(value);
    valid.push_back(name);
  }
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
    const KeyReaders sections = section_readers();
    // What the rest refers to comes first, wherever it stands in the file.
    for (const bool definitions : {true, false}) {
      each(root, [&](const Yaml& key, const Yaml& value) {
        const std::string name = as_name(key);
        if (definitions == (name == "subgrid" || name == "axes")) read_key(sections, name, value);
      });
      findings_.raise(ErrorKind::config);
    }
    return std::move(catalogue_);
  }

 private:
  enum class Section { fields, constants, states };

  [[nodiscard]] std::string place(const Yaml& at) const {
    return fmt::format("{}:{}", path_, at.line);
  }

  template <class Action>
  void each(const Yaml& map, const Action& action) {
    if (map.kind != Yaml::Kind::map && map.kind != Yaml::Kind::null) reject(map, "a mapping");
    std::set<std::string> seen;
    for (std::size_t i = 0; i < map.keys.size() && findings_.errors().size() < max_suggestions;
         ++i) {
      const Yaml& key = map.keys[i];
      findings_.check(located(place(key), printable(key.text)), [&] {
        if (!seen.insert(as_name(key)).second) fail(ErrorKind::config, "repeated key; keep one");
        action(key, map.items[i]);
      });
    }
  }

  void read_keys(const Yaml& map, const KeyReaders& readers) {
    each(map, [&](const Yaml& key, const Yaml& value) { read_key(readers, as_name(key), value); });
  }

  KeyReaders section_readers() {
    Catalogue& c = catalogue_;
    const auto entries = [this](auto action) {
      return [this, action](const Yaml& map) { each(map, action); };
    };
    const auto variables = [this](Section section) {
      return [this, section](const Yaml& list) { return read_variables(list, section); };
    };
    return {{"subgrid", entries([&c](const Yaml& key, const Yaml& value) {
               c.sizes[as_subgrid_level(key)] = as_integer(value, 0, max_level_size);
             })},
            {"typed",
             [&c](const Yaml& list) {
               c.typed = {};
               for (const Yaml& item : as_list(list)) c.typed[as_subgrid_level(item)] = true;
             }},
            {"types", entries([&c](const Yaml& key, const Yaml& value) {
               c.types[as_subgrid_level(key)] = as_type_names(value);
             })},
            {"area", setter(c.has_area, as_logical)},
            {"landfrac", setter(c.has_landfrac, as_logical)},
            {"corners", [&c](const Yaml& value) { c.corners = as_integer(value, 0, max_count); }},
            {"attribute_bytes", entries([&c](const Yaml& key, const Yaml& value) {
               c.attribute_bytes[as_name(key)] = as_integer(value, 0, max_catalogue_bytes);
             })},
            {"axes", entries([&c](const Yaml& key, const Yaml& value) {
               c.axes.push_back({as_name(key), as_integer(value, 1, max_count)});
             })},
            {"coordinates", entries([this](const Yaml& key, const Yaml& value) {
               read_coordinates(axis_named(as_name(key)), value);
             })},
            {"fields", setter(c.fields, variables(Section::fields))},
            {"constants", setter(c.constants, variables(Section::constants))},
            {"states", setter(c.states, variables(Section::states))}};
  }

  AxisInfo& axis_named(const std::string& name) {
    const auto found = std::ranges::find(catalogue_.axes, name, &AxisInfo::name);
    if (found == catalogue_.axes.end()) fail(ErrorKind::config, "add {} to 'axes'", name);
    return *found;
  }

  void read_coordinates(AxisInfo& axis, const Yaml& map) {
    const auto numbers = [](std::int64_t count, const std::string& reason) {
      return [=](const Yaml& list) { return as_numbers(list, count, reason); };
    };
    const std::string size = "the size of " + axis.name;
    read_keys(map,
              {{"values", setter(axis.coordinates, numbers(axis.size, size))},
               {"units", setter(axis.units, as_attribute)},
               {"long_name", setter(axis.long_name, as_attribute)},
               {"positive", setter(axis.positive, as_attribute)},
               {"bounds", setter(axis.bounds, numbers(axis.size + 1, "one more than " + size))}});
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

  void read_variable(FieldInfo& info, const Yaml& map, Section section) {
    KeyReaders readers{{"name", setter(info.name, as_name)},
                       {"level", [&](const Yaml& value) { read_level(info, value, section); }},
                       {"axis", [&](const Yaml& value) { read_axes(info, value); }},
                       {"type", [&](const Yaml& value) { read_type(value, info); }},
                       {"avgflag", setter(info.reduction, as_reduction)},
                       {"default", setter(info.default_on, as_logical)},
                       {"units", setter(info.units, as_attribute)},
                       {"long_name", setter(info.long_name, as_attribute)},
                       {"standard_name", setter(info.standard_name, as_attribute)},
                       {"landunit_mask", setter(info.landunit_mask, as_attribute)},
                       {"on_grid", setter(info.on_grid, as_logical)},
                       {"column_scale", setter(info.has_column_scale, as_logical)},
                       {"layers_present", setter(info.has_layers_present, as_logical)},
                       {"absent_as_zero", setter(info.absent_as_zero, as_logical)}};
    const auto read_items = [&](const Yaml& v) { info.items = as_integer(v, 0, max_level_size); };
    if (section == Section::states) readers.emplace_back("item_count", read_items);
    read_keys(map, readers);
  }

  std::vector<FieldInfo> read_variables(const Yaml& list, Section section) {
    std::vector<FieldInfo> variables;
    std::set<std::string> names;
    for (const Yaml& item : as_list(list)) {
      if (findings_.errors().size() >= max_suggestions) break;
      FieldInfo& info = variables.emplace_back(FieldInfo{.name = "", .level = Level::column});
      read_variable(info, item, section);
      if (std::ranges::count(item.keys, "name", &Yaml::text) == 0) {
        findings_.error(place(item), "this entry has no name; add one");
      }
      if (!info.name.empty() && !names.insert(info.name).second) {
        findings_.error(place(item), info.name + " is listed twice; keep one");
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
