#include "config/define/descriptions.hpp"

#include <algorithm>

#include "config/text/characters.hpp"
#include "config/values.hpp"
#include "core/errors.hpp"

namespace landio {
namespace {

std::string checked_name(const Yaml& value) {
  std::string name = as_text(value, "a name");
  if (!is_valid_name(name)) reject(value, "a name of letters, digits and _ . + -");
  return name;
}

std::optional<GivenAttribute> take_out(GivenAttributes& attributes, std::string_view name) {
  const auto found = std::ranges::find(attributes, name, &GivenAttribute::name);
  if (found == attributes.end()) return std::nullopt;
  std::optional taken(std::move(*found));
  attributes.erase(found);
  return taken;
}

// Readers would take the stored numbers for others.
GivenAttributes as_descriptive(const Yaml& map) {
  GivenAttributes attributes = as_attributes(map);
  for (const std::string_view name : {"missing_value", "scale_factor", "add_offset"}) {
    if (!take_out(attributes, name)) continue;
    fail(ErrorKind::config, "{} would change what the values mean; use {}", name,
         name == "missing_value" ? "hist_fill_value" : "the expression");
  }
  return attributes;
}

// A lone value stands for the mapping that has only this key.
GivenAttributes as_details(const Yaml& value, const std::string& main_key) {
  if (value.kind == Yaml::Kind::map) return as_descriptive(value);
  return as_attributes({.kind = Yaml::Kind::map,
                        .keys = {{.kind = Yaml::Kind::scalar, .text = main_key}},
                        .items = {value}});
}

}  // namespace

void read_own_attributes(const Yaml& map, Definition& definition) {
  GivenAttributes& attributes = definition.attributes = as_descriptive(map);
  if (auto given = take_out(attributes, "units")) definition.units = given->text;
  if (auto given = take_out(attributes, "long_name")) definition.long_name = given->text;
  if (auto given = take_out(attributes, "standard_name")) definition.standard_name = given->text;
}

std::vector<ScalarCoordinate> as_scalars(const Yaml& map) {
  if (map.kind != Yaml::Kind::map || !map.tag.empty())
    reject(map, "coordinates by name, as in {height: {value: 2, units: m}}");
  std::vector<ScalarCoordinate> scalars;
  for (std::size_t i = 0; i < map.keys.size(); ++i) {
    const std::string name = checked_name(map.keys[i]);
    if (std::ranges::count(scalars, name, &ScalarCoordinate::name) > 0)
      reject(map.keys[i], "each coordinate once");
    GivenAttributes details = as_details(map.items[i], "value");
    const auto value = take_out(details, "value");
    const auto bounds = take_out(details, "bounds");
    if (!value || value->numbers.size() > 1)
      fail(ErrorKind::config, "{} needs one number or text; give it the key value", name);
    if (bounds && (bounds->numbers.size() != 2 || value->numbers.empty()))
      fail(ErrorKind::config, "the bounds of {} are two numbers around a number", name);
    for (GivenAttribute& detail : details) {
      if (detail.name == "units") detail.type = ValueType::text;  // Such as 1.
    }
    scalars.push_back({name, *value, bounds ? bounds->numbers : std::vector<double>(), details});
  }
  return scalars;
}

AxisNaming as_axis_naming(const Yaml& value) {
  GivenAttributes details = as_details(value, "name");
  const auto name_in = [&](const GivenAttribute& given) {
    return checked_name({.kind = Yaml::Kind::scalar, .text = given.text});
  };
  const auto name = take_out(details, "name");
  const auto labels = take_out(details, "labels");
  if (!name) reject(value, "the axis's name, or a mapping with the key name");
  return {name_in(*name), labels ? name_in(*labels) : "", details};
}

}  // namespace landio
