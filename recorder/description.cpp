#include "recorder/description.hpp"

#include <algorithm>
#include <tuple>

#include "config/catalogue/catalogue_file.hpp"
#include "core/errors.hpp"
#include "core/findings.hpp"
#include "core/hash.hpp"
#include "core/text.hpp"
#include "decomp/type_codes.hpp"
#include "restart/state/puts.hpp"

namespace landio {
namespace {

constexpr std::size_t max_type_name_bytes = 256;

[[noreturn]] void fail_twice(std::string_view name) {
  fail(ErrorKind::usage, "'{}' was added twice, differently; add it once, or rename one", name);
}

std::string summary_of(std::string_view kind, const FieldInfo& info) {
  return fmt::format(
      "{} '{}' on {}({}) of type {} with flag {}, mask {}, default {} and texts '{}', '{}', "
      "'{}'{}{}",
      kind, info.name, name_of(info.level), joined(info.axes, ", "), type_word(info),
      flag_of(info.reduction), info.landunit_mask, info.default_on, info.units, info.long_name,
      info.standard_name, info.on_grid ? ", on_grid" : "",
      info.absent_as_zero ? ", absent_as_zero" : "");
}

// As text, since NaN does not equal itself.
std::string missing_text(const std::optional<double>& value) {
  return value ? fmt::format(", missing value {}", *value) : "";
}

void check_source(const Hierarchy& hierarchy, const FieldInfo& info, const FieldSource& source) {
  check_on_level(hierarchy, info, source.values);
  if (info.landunit_mask != "unity" &&
      (info.level < Level::landunit || info.level == Level::global ||
       !hierarchy.has(Level::landunit) || !hierarchy.levels[Level::landunit]->type)) {
    fail(ErrorKind::usage,
         "'{}' has a landunit_mask, which needs a field on landunits or below, and a "
         "landunit level with types",
         info.name);
  }
  if (source.column_scale.given()) {
    if (info.level < Level::column || info.level == Level::global ||
        !hierarchy.has(Level::column)) {
      fail(ErrorKind::usage,
           "'{}' has a column_scale, which needs a field on columns or pfts, and a column level",
           info.name);
    }
    check_points(source.column_scale, hierarchy.count(Level::column),
                 fmt::format("column_scale of '{}'", info.name));
  }
  if (source.layers_present.given()) {
    if (info.level == Level::global)
      fail(ErrorKind::usage, "'{}' is global, so it cannot have layers_present", info.name);
    if (info.axes.size() != 1)
      fail(ErrorKind::usage, "'{}' has layers_present, which needs exactly one axis", info.name);
    check_points(source.layers_present, hierarchy.count(info.level),
                 fmt::format("layers_present of '{}'", info.name));
  }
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

void Description::name_type(Level level, std::int32_t code, std::string_view name) {
  if (level <= Level::gridcell || level > Level::pft) {
    fail(ErrorKind::usage, "name_type takes topounit, landunit, column or pft");
  }
  if (name.size() > max_type_name_bytes) {
    fail(ErrorKind::usage, "the name of {} type {} has over {} bytes; shorten it", name_of(level),
         code, max_type_name_bytes);
  }
  const std::string& known = type_names_[level].emplace(code, name).first->second;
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
  if (item_sets.emplace(items, set).first->second != set) fail_twice(items);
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
    if (is_for_restarts_only) restart_extras.axes.push_back(axis);
    axes.push_back(std::move(axis));
  } else if (*known == AxisInfo{axis.name, axis.size} && !is_for_restarts_only) {
    *known = std::move(axis);
  } else if (*known != axis && axis != AxisInfo{known->name, known->size}) {
    fail_twice(axis.name);
  }
  return handle;
}

void Description::add_sampled(FieldInfo info, const Array& values, const FieldOptions& options,
                              std::vector<FieldInfo>& infos, std::vector<FieldSource>& sources,
                              Index& index) {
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

  const auto [entry, is_new] = index.emplace(info.name, infos.size());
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

void Description::add_field(std::string_view name, Level level, const Array& values,
                            const FieldOptions& options) {
  if (level == Level::global) {
    fail(ErrorKind::usage,
         "'{}' is global, which only constants and state can be; put it on the gridcell level",
         name);
  }
  add_sampled(describe_array(catalogue, name, level, values), values, options, catalogue.fields,
              fields, field_index_);
}

void Description::add_constant(std::string_view name, Level level, const Array& values,
                               const FieldOptions& options) {
  if (options.avgflag != FieldOptions().avgflag || !options.default_on || options.on_grid) {
    fail(ErrorKind::usage,
         "constant '{}' is in every file, as it is; leave out avgflag, default_on and on_grid",
         name);
  }
  add_sampled(describe_array(catalogue, name, level, values), values, options, catalogue.constants,
              constants, constant_index_);
}

void Description::add_state(std::string_view name, Level level, const Array& values,
                            const StateOptions& options) {
  State state = describe_state(catalogue, name, level, values, {options.units, options.long_name});
  state.optional = options.optional;
  state.former_names = options.former_names;
  check_restorable(state);
  const auto [entry, is_new] = state_index_.emplace(name, states.size());
  if (is_new) {
    catalogue.states.push_back(state.info);
    states.push_back(std::move(state));
    return;
  }
  const State& known = states[entry->second];
  if (known.info != state.info || !same_view(known.values, values) ||
      known.optional != state.optional || known.former_names != state.former_names) {
    fail_twice(name);
  }
}

void Description::set_attribute(Attribute attribute) {
  const std::size_t colon = attribute.name.find(':');
  if (colon == std::string::npos) {
    check_name(attribute.name);
    return (is_for_restarts_only ? restart_extras.attributes : attributes)
        .set(std::move(attribute));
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
  restart_extras.attributes_of_variables[variable].set(std::move(attribute));
}

std::vector<std::string> Description::summary_of_points() const {
  std::vector<std::string> lines = subgrid.summary();
  for (const auto& [name, set] : item_sets) {
    lines.push_back(fmt::format("ragged set '{}' on {}", name, name_of(set.level)));
  }
  return lines;
}

std::vector<std::string> Description::summary() const {
  std::vector<std::string> lines;
  lines.reserve(catalogue.axes.size());
  for (const AxisInfo& axis : catalogue.axes) {
    lines.push_back(fmt::format("axis '{}' of size {} with contents {:x}", axis.name, axis.size,
                                hash_of(bytes_of(axis.coordinates.data(), axis.coordinates.size()) +
                                        bytes_of(axis.bounds.data(), axis.bounds.size()) +
                                        axis.units + axis.long_name + axis.positive)));
  }
  for (const Level level : subgrid_levels) {
    for (const auto& [code, name] : type_names_[level]) {
      lines.push_back(fmt::format("{} type {} named '{}'", name_of(level), code, name));
    }
  }
  for (std::size_t f = 0; f < fields.size(); ++f)
    lines.push_back(summary_of("field", catalogue.fields[f]) + missing_text(fields[f].own_missing));
  for (std::size_t c = 0; c < constants.size(); ++c)
    lines.push_back(summary_of("constant", catalogue.constants[c]) +
                    missing_text(constants[c].own_missing));
  if (const auto& own = restart_extras.missing_value)
    lines.push_back("the host" + missing_text(own));
  for (const State& state : states) {
    lines.push_back(fmt::format("{}, optional {}, formerly '{}'", summary_of("state", state.info),
                                state.optional, joined(state.former_names, ", ")));
  }
  for (const Attribute& attribute : attributes) {
    lines.push_back(
        fmt::format("attribute '{}' with contents {:x}", attribute.name, hash_of(attribute.bytes)));
  }
  return lines;
}

void Description::settle_options(const Communicator& comm, const Hierarchy& hierarchy) {
  // Calls visit(array, the level that needs it, the field, the option, where to note that it is
  // given).
  const auto for_each_option = [&](const auto& visit) {
    for (const auto& [infos, sources] :
         {std::tie(catalogue.fields, fields), std::tie(catalogue.constants, constants)}) {
      for (std::size_t f = 0; f < infos.size(); ++f) {
        FieldInfo& info = infos[f];
        visit(sources[f].column_scale, std::max(info.level, Level::column), info.name,
              "column_scale", info.has_column_scale);
        visit(sources[f].layers_present, info.level, info.name, "layers_present",
              info.has_layers_present);
      }
    }
  };
  std::vector<std::int64_t> givers;
  comm.together([&] {
    for_each_option(
        [&](const Array& array, auto&&...) { givers.push_back(array.given() ? 1 : 0); });
  });
  comm.sum(givers);
  comm.together([&] {
    auto next = givers.begin();
    for_each_option([&](const Array& array, Level level, const std::string& name,
                        const char* option, bool& given) {
      given = *next++ > 0;
      if (!given || array.given() || !hierarchy.has(level) || hierarchy.count(level) == 0) return;
      fail(ErrorKind::usage, "only some ranks give the {} of '{}'; give it on all", option, name);
    });
  });
  for (auto* sources : {&fields, &constants}) {
    for (FieldSource& source : *sources) {
      if (!source.own_missing) source.own_missing = restart_extras.missing_value;
      if (source.own_missing == missing) source.own_missing.reset();  // For the faster kernel.
    }
  }
  catalogue.corners = hierarchy.grid.mesh.corners;
  catalogue.has_landfrac = hierarchy.grid.landfrac.has_value();
}

void Description::settle_types(const Communicator& comm, const Hierarchy& hierarchy) {
  for (const Level level : subgrid_levels) {
    if (const auto& map = hierarchy.levels[level]; map && map->type) {
      catalogue.types[level] = gather_types(comm, *map, type_names_[level]);
    } else if (!type_names_[level].empty()) {
      fail(ErrorKind::usage,
           "name_type names a {0} type, but no {0} has one; give add_level a type", name_of(level));
    }
  }
}

void Description::check_against(const Hierarchy& hierarchy) const {
  Findings findings;
  for (std::size_t f = 0; f < fields.size(); ++f)
    findings.check("", [&] { check_source(hierarchy, catalogue.fields[f], fields[f]); });
  for (std::size_t c = 0; c < constants.size(); ++c)
    findings.check("", [&] { check_source(hierarchy, catalogue.constants[c], constants[c]); });
  for (const State& state : states)
    findings.check("", [&] { check_on_level(hierarchy, state.info, state.values); });
  findings.raise(ErrorKind::usage);
}

}  // namespace landio
