#include <fmt/ranges.h>

#include <algorithm>

#include "config/catalogue/catalogue_file.hpp"
#include "config/text/yaml.hpp"

namespace landio {
namespace {

std::string optional_entry(std::string_view key, const std::string& text) {
  return text.empty() ? "" : fmt::format(", {}: {}", key, yaml_quoted(text));
}

std::string variable_line(const FieldInfo& info, bool is_history_field) {
  std::string line =
      fmt::format("  - {{name: {}, level: {}", yaml_quoted(info.name), format_word(info.level));
  std::vector<std::string> axes;
  std::ranges::transform(info.axes, std::back_inserter(axes), yaml_quoted);
  if (axes.size() == 1) line += ", axis: " + axes[0];
  if (axes.size() > 1) line += fmt::format(", axis: [{}]", fmt::join(axes, ", "));
  if (info.type != ValueType::float64) line += ", type: " + type_word(info);
  if (info.items) line += fmt::format(", item_count: {}", *info.items);
  if (is_history_field) line += ", avgflag: " + flag_of(info.reduction);
  if (is_history_field && !info.default_on) line += ", default: false";
  if (info.on_grid) line += ", on_grid: true";
  if (info.has_column_scale) line += ", column_scale: true";
  if (info.has_layers_present) line += ", layers_present: true";
  if (info.absent_as_zero) line += ", absent_as_zero: true";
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

std::string number_list(const std::vector<double>& numbers) {
  return fmt::format("[{}]", fmt::join(numbers, ", "));
}

std::string coordinate_line(const AxisInfo& axis) {
  return fmt::format("  {}: {{values: {}{}{}{}{}}}\n", yaml_quoted(axis.name),
                     number_list(axis.coordinates), optional_entry("units", axis.units),
                     optional_entry("long_name", axis.long_name),
                     optional_entry("positive", axis.positive),
                     axis.bounds.empty() ? "" : ", bounds: " + number_list(axis.bounds));
}

std::string types_section(const Catalogue& catalogue) {
  std::string lines;
  for (const Level level : subgrid_levels) {
    std::vector<std::string> entries;
    for (const auto& [code, name] : catalogue.types[level]) {
      entries.push_back(fmt::format("{}: {}", code, yaml_quoted(name)));
    }
    if (!entries.empty())
      lines += fmt::format("  {}: {{{}}}\n", name_of(level), joined(entries, ", "));
  }
  return lines.empty() ? "" : "types:\n" + lines;
}

}  // namespace

std::string type_word(const FieldInfo& info) {
  if (info.logical_bits > 0) return fmt::format("logical{}", info.logical_bits);
  return fmt::format("{}{}", is_real(info.type) ? "float" : "int", 8 * size_of(info.type));
}

std::string catalogue_to_yaml(const Catalogue& catalogue) {
  std::vector<std::string> sizes;
  std::vector<std::string> typed;
  for (const Level level : subgrid_levels) {
    if (const auto size = catalogue.sizes[level]) {
      sizes.push_back(fmt::format("{}: {}", format_word(level), *size));
      if (catalogue.typed[level]) typed.emplace_back(format_word(level));
    }
  }
  std::vector<std::string> attributes;
  attributes.reserve(catalogue.attribute_bytes.size());
  for (const auto& [name, bytes] : catalogue.attribute_bytes) {
    attributes.push_back(fmt::format("{}: {}", yaml_quoted(name), bytes));
  }
  std::vector<std::string> axes;
  std::string coordinates;
  for (const AxisInfo& axis : catalogue.axes) {
    axes.push_back(fmt::format("{}: {}", yaml_quoted(axis.name), axis.size));
    if (!axis.coordinates.empty()) coordinates += coordinate_line(axis);
  }
  return fmt::format(
             "subgrid: {{{}}}\ntyped: [{}]\narea: {}\nattribute_bytes: {{{}}}\naxes: {{{}}}\n",
             fmt::join(sizes, ", "), fmt::join(typed, ", "), catalogue.has_area,
             fmt::join(attributes, ", "), fmt::join(axes, ", ")) +
         (catalogue.corners > 0 ? fmt::format("corners: {}\n", catalogue.corners) : "") +
         (catalogue.has_landfrac ? "landfrac: true\n" : "") + types_section(catalogue) +
         (coordinates.empty() ? "" : "coordinates:\n" + coordinates) +
         variable_section("fields", catalogue.fields) +
         variable_section("constants", catalogue.constants) +
         variable_section("states", catalogue.states);
}

}  // namespace landio
