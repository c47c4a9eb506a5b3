#include "recorder/description.hpp"

#include <algorithm>

#include "config/catalogue/catalogue_file.hpp"
#include "core/errors.hpp"

namespace landio {
namespace {

constexpr std::size_t max_type_name_bytes = 256;

[[noreturn]] void fail_twice(std::string_view name) {
  fail(ErrorKind::usage, "'{}' was added twice, differently; add it once, or rename one", name);
}

void check_layers(const AxisInfo& axis) {
  if (!axis.positive.empty() && axis.positive != "up" && axis.positive != "down") {
    fail(ErrorKind::usage, "axis '{}' has positive '{}'; use up or down", axis.name, axis.positive);
  }
  for (std::size_t k = 0; k + 1 < axis.bounds.size(); ++k) {
    const double centre = axis.coordinates[k];
    if ((centre - axis.bounds[k]) * (axis.bounds[k + 1] - centre) >= 0) continue;
    fail(ErrorKind::usage,
         "coordinate {} of axis '{}' is not between its bounds {} and {}; give the layers' edges "
         "in order",
         centre, axis.name, axis.bounds[k], axis.bounds[k + 1]);
  }
}

}  // namespace

std::string missing_text(const std::optional<double>& value) {
  return value ? fmt::format(", missing value {}", *value) : "";
}

void Description::name_type(Level level, std::int32_t code, std::string_view name) {
  if (level <= Level::gridcell || level > Level::pft) {
    fail(ErrorKind::usage, "name_type takes topounit, landunit, column or pft");
  }
  if (name.size() > max_type_name_bytes) {
    fail(ErrorKind::usage, "the name of {} type {} has over {} bytes; shorten it", name_of(level),
         code, max_type_name_bytes);
  }
  const std::string& known = type_names[level].emplace(code, name).first->second;
  if (known == name) return;
  fail(ErrorKind::usage, "{} type {} was named both '{}' and '{}'; name it once", name_of(level),
       code, known, name);
}

void Description::add_items(std::string_view items, Level level, const Array& counts) {
  check_dimension_name(catalogue, items);
  check_counts(items, level, counts);
  check_points(counts, counts.points(), fmt::format("the counts of '{}'", items));
  const ItemSet set{level, to_vector<std::int64_t>(counts)};
  total_items(std::string(items), set.counts);
  if (host.item_sets.emplace(items, set).first->second != set) fail_twice(items);
}

Axis Description::add_axis(AxisInfo axis) {
  if (axis.size < 1 || axis.size > max_planes) {
    fail(ErrorKind::usage, "axis '{}' has size {}; give one from 1 to {}", axis.name, axis.size,
         max_planes);
  }
  check_layers(axis);
  auto& axes = catalogue.axes;
  const auto known = std::ranges::find(axes, axis.name, &AxisInfo::name);
  const Axis handle{static_cast<int>(known - axes.begin()), axis.size};
  if (known == axes.end()) {
    check_dimension_name(catalogue, axis.name);
    if (is_for_restarts_only) host.axes.push_back(axis);
    axes.push_back(std::move(axis));
  } else if (*known == AxisInfo{axis.name, axis.size} && !is_for_restarts_only) {
    *known = std::move(axis);
  } else if (*known != axis && axis != AxisInfo{known->name, known->size}) {
    fail_twice(axis.name);
  }
  return handle;
}

void Description::add_sampled(bool is_field, std::string_view name, Level level,
                              const Array& values, const FieldOptions& options) {
  if (is_field && level == Level::global) {
    fail(ErrorKind::usage,
         "'{}' is global, which only constants and state can be; put it on the gridcell level",
         name);
  }
  if (!is_field &&
      (options.avgflag != FieldOptions().avgflag || !options.default_on || options.on_grid)) {
    fail(ErrorKind::usage,
         "constant '{}' is in every file, as it is; leave out avgflag, default_on and on_grid",
         name);
  }
  FieldInfo info = describe_array(catalogue, name, level, values);
  if (options.on_grid && info.level != Level::gridcell) {
    fail(ErrorKind::usage, "'{}' has on_grid, which needs the gridcell level", info.name);
  }
  const auto reduction = reduction_from_flag(options.avgflag);
  if (!reduction)
    fail(ErrorKind::usage, "'{}' has avgflag '{}'; use {}", info.name, options.avgflag,
         known_flags);
  if (const auto error = attempt([&] { landunit_types_of(options.landunit_mask); })) {
    fail(ErrorKind::usage, "'{}': {}", info.name, error->what());
  }
  info.units = options.units;
  info.long_name = options.long_name;
  info.standard_name = options.standard_name;
  info.landunit_mask = options.landunit_mask;
  info.reduction = *reduction;
  info.default_on = options.default_on;
  info.on_grid = options.on_grid;
  info.absent_as_zero = options.absent_as_zero;
  const FieldSource source{.values = values,
                           .column_scale = options.column_scale,
                           .layers_present = options.layers_present,
                           .absent_as_zero = options.absent_as_zero,
                           .own_missing = options.missing_value};

  auto& infos = is_field ? catalogue.fields : catalogue.constants;
  auto& sources = is_field ? fields : constants;
  const auto [entry, is_new] =
      (is_field ? field_index_ : constant_index_).emplace(info.name, infos.size());
  if (is_new) {
    infos.push_back(std::move(info));
    sources.push_back(source);
    return;
  }
  const FieldSource& known = sources[entry->second];
  if (infos[entry->second] != info || !same_view(known.values, values) ||
      !same_view(known.column_scale, source.column_scale) ||
      !same_view(known.layers_present, source.layers_present) ||
      missing_text(known.own_missing) != missing_text(source.own_missing)) {
    fail_twice(info.name);
  }
}

void Description::add_state(std::string_view name, Level level, const Array& values,
                            const StateOptions& options) {
  State state{describe_array(catalogue, name, level, values), values};
  state.info.units = options.units;
  state.info.long_name = options.long_name;
  state.optional = options.optional;
  state.former_names = options.former_names;
  check_restorable(state);
  const auto [entry, is_new] = state_index_.emplace(name, host.states.size());
  if (is_new) return host.states.push_back(std::move(state));
  const State& known = host.states[entry->second];
  if (known.info != state.info || !same_view(known.values, values) ||
      known.optional != state.optional || known.former_names != state.former_names) {
    fail_twice(name);
  }
}

void Description::set_attribute(Attribute attribute) {
  const std::size_t colon = attribute.name.find(':');
  if (colon == std::string::npos) {
    check_name(attribute.name);
    return (is_for_restarts_only ? host.attributes : attributes).set(std::move(attribute));
  }
  const std::string variable = attribute.name.substr(0, colon);
  attribute.name.erase(0, colon + 1);
  check_name(variable);
  if (attribute.name != "_FillValue") check_name(attribute.name);
  if (attribute.name == interpinic_attribute && attribute.type == ValueType::text)
    attribute = interpinic_from(attribute.bytes);
  if (attribute.name == per_layer_attribute && attribute.bytes != "amount" &&
      attribute.bytes != "value") {
    fail(ErrorKind::usage, "the {} of '{}' is unknown; use amount or value", per_layer_attribute,
         variable);
  }
  host.attributes_of_variables[variable].set(std::move(attribute));
}

}  // namespace landio
