#include "config/define/definitions.hpp"

#include <set>

#include "config/define/descriptions.hpp"
#include "config/text/characters.hpp"
#include "config/text/nearest_name.hpp"
#include "config/values.hpp"
#include "core/errors.hpp"

namespace landio {
namespace {

Expression as_expression(const Yaml& value) {
  if (value.kind != Yaml::Kind::scalar || !value.tag.empty()) {
    reject(value, "an expression, in quotes if it holds a comma or a bracket");
  }
  return parse_expression(value.text);
}

void read_details(const Yaml& map, Definition& definition) {
  const Yaml* expression = nullptr;
  std::set<std::string> seen;
  for (std::size_t i = 0; i < map.keys.size(); ++i) {
    const Yaml& value = map.items[i];
    if (value.kind == Yaml::Kind::null) {
      fail(ErrorKind::config, "'{}' has no value; put text that holds a comma in quotes",
           printable(map.keys[i].text));
    }
    const std::string key = to_lower(map.keys[i].text);
    if (!seen.insert(key).second) reject(map.keys[i], "each key once");
    if (key == "expr") {
      expression = &value;
    } else if (key == "units") {
      definition.units = as_text(value);
    } else if (key == "long_name") {
      definition.long_name = as_text(value);
    } else if (key == "standard_name") {
      definition.standard_name = as_text(value);
    } else if (key == "avgflag") {
      definition.reduction = as_reduction(value);
    } else if (key == "attributes") {
      read_own_attributes(value, definition);
    } else if (key == "scalar") {
      definition.scalars = as_scalars(value);
    } else if (key == "axis") {
      definition.axis = as_axis_naming(value);
    } else {
      reject(map.keys[i],
             "expr, units, long_name, standard_name, avgflag, attributes, scalar or axis");
    }
  }
  if (expression == nullptr) fail(ErrorKind::config, "it needs an expression; add the key expr");
  definition.expression = as_expression(*expression);
}

int line_of_expression(const Yaml& key, const Yaml& value) {
  for (const Yaml& detail : value.keys) {
    if (to_lower(detail.text) == "expr") return detail.line;
  }
  return key.line;
}

void read_mapping(const Yaml& map, const std::string& source, Settings& settings,
                  Findings& findings) {
  if (map.kind == Yaml::Kind::list || map.kind == Yaml::Kind::scalar || !map.tag.empty()) {
    reject(map, "lines of 'name: expression'");
  }
  if (map.keys.size() > max_definitions) {
    fail(ErrorKind::config, "more definitions than the limit of {}; drop some", max_definitions);
  }
  std::set<std::string> names;
  for (std::size_t i = 0; i < map.keys.size(); ++i) {
    const Yaml& key = map.keys[i];
    const Yaml& value = map.items[i];
    const std::string line = fmt::format("{}:{}", source, line_of_expression(key, value));
    const std::string where = located(line, "hist_define: " + printable(key.text));
    findings.check(where, [&] {
      const std::string name = as_text(key, "a name");
      if (!is_valid_name(name) || name.starts_with("landio_")) {
        reject(key, "a name of letters, digits and _ . + - that does not begin with landio_");
      }
      if (!names.insert(name).second) fail(ErrorKind::config, "defined twice; keep one");
      Definition& definition = settings.definitions.emplace_back(Definition{name, where});
      if (value.kind == Yaml::Kind::map) return read_details(value, definition);
      definition.expression = as_expression(value);
    });
  }
}

}  // namespace

void read_definitions(const Yaml& value, const std::string& source, Settings& settings,
                      Findings& findings) {
  settings.definitions.clear();
  settings.definitions_file.clear();
  if (value.kind != Yaml::Kind::scalar) return read_mapping(value, source, settings, findings);
  settings.definitions_file = as_text(value, "a path");
}

// The configuration's own groups win, so that it can fit a shared file to its model.
void read_definitions_file(const Yaml& root, Settings& settings, Findings& findings) {
  Yaml map = root;
  for (std::size_t i = map.keys.size(); i-- > 0;) {
    if (to_lower(map.keys[i].text) != "hist_groups") continue;
    const auto line = fmt::format("{}:{}", settings.definitions_file, map.keys[i].line);
    findings.check(located(line, "hist_groups"), [&] {
      for (TypeGroup& group : as_groups(map.items[i])) {
        if (find_group(settings.groups, group.name) == nullptr)
          settings.groups.push_back(std::move(group));
      }
    });
    map.keys.erase(map.keys.begin() + static_cast<std::ptrdiff_t>(i));
    map.items.erase(map.items.begin() + static_cast<std::ptrdiff_t>(i));
  }
  const bool repeats_key = map.keys.size() == 1 && to_lower(map.keys[0].text) == "hist_define";
  read_mapping(repeats_key ? map.items[0] : map, settings.definitions_file, settings, findings);
}

void check_groups_of_tapes(const Settings& settings, Findings& findings) {
  std::vector<std::string> names{"pft", "column", "landunit"};
  for (const TypeGroup& group : settings.groups) names.push_back(group.name);
  for (const auto& [number, tape] : settings.tapes) {
    for (const std::string& name : tape.by_groups) {
      if (find_group(settings.groups, name) != nullptr) continue;
      findings.error(
          place_of(tape.places, "hist_by_type"),
          fmt::format("hist_by_type({}): {} is no group of hist_groups; {}", number,
                      printable(name),
                      typed_level_named(name)
                          ? "give a level by itself, without brackets"
                          : suggesting("the nearest valid name is ", nearest_name(name, names),
                                       "define it there, or use pft, column or landunit")));
    }
  }
}

}  // namespace landio
