#include "restart/state/restart_contents.hpp"

#include <algorithm>

#include "config/catalogue/catalogue_file.hpp"
#include "core/errors.hpp"
#include "core/files.hpp"
#include "model/meaning.hpp"
#include "model/subgrid_variables.hpp"
#include "pio_bridge/schema/classic_format.hpp"
#include "restart/state/stored_clock.hpp"

namespace landio {
namespace {

void check_not_own(const Hierarchy& hierarchy, const std::string& name) {
  if (!is_landios_own(hierarchy, name)) return;
  fail(ErrorKind::usage, "restart files use the name '{}' themselves; choose another", name);
}

// NetCDF wants these two in the variable's own type.
Attribute suited_to(const Variable& variable, Attribute attribute) {
  if (attribute.name != "_FillValue" && attribute.name != "missing_value") return attribute;
  if (attribute.type == variable.type) return attribute;  // A double would round 64 bits.
  const double value = attribute.number().value_or(0);
  with_value_type(variable.type, [&](auto zero) {
    const auto held = held_as<decltype(zero)>(value);
    if (!attribute.number() || !held) {
      fail(ErrorKind::usage, "the {} of '{}' must be a number that the variable can hold",
           attribute.name, variable.name);
    }
    attribute.bytes = bytes_of(*held);
  });
  attribute.type = variable.type;
  return attribute;
}

// With these, a run with other layers can interpolate the state.
void add_layer_coordinates(Dataset& dataset, std::span<const AxisInfo> axes,
                           std::span<const State> states) {
  for (const AxisInfo& axis : axes) {
    const auto is_on_it = [&](const State& state) {
      return std::ranges::count(state.info.axes, axis.name) > 0;
    };
    if (axis.coordinates.empty() || dataset.schema.find_variable(axis.name) != nullptr ||
        std::ranges::none_of(states, is_on_it))
      continue;
    Attributes attributes = described(axis.long_name, axis.units);
    if (!axis.bounds.empty()) attributes.set({edges_attribute, axis.bounds});
    dataset.add_reals({axis.name, ValueType::float64, {axis.name}, std::move(attributes)},
                      axis.coordinates);
  }
}

void add_attributes(Schema& schema, const HostState& host) {
  for (const Attribute& attribute : host.attributes) schema.attributes().set(attribute);
  for (const auto& [name, attributes] : host.attributes_of_variables) {
    const Variable* variable = schema.find_variable(name);
    if (variable == nullptr) continue;
    for (const Attribute& attribute : attributes) {
      schema.attributes_of(schema.variable_id(name)).set(suited_to(*variable, attribute));
    }
  }
}

}  // namespace

// add_members() runs only at a commit, which would be late to find a clash.
// The subgrid's structure is compared with the model's at each start, so it must be landio's.
bool is_landios_own(const Hierarchy& hierarchy, const std::string& name) {
  return name == "locfnh" || name == "locfnhr" || name == "ntapes" || name == "max_chars" ||
         is_clock_variable(name) || is_subgrid_structure(hierarchy, name);
}

void add_members(Dataset& restart, const std::vector<TapeCheckpoint>& tapes,
                 const std::vector<SetMember>& members) {
  list_members(restart.schema, members);
  if (tapes.empty()) return;
  const bool has_parts = tapes.back().tape.suffix != 0;
  const std::size_t parts = has_parts ? 2 : 1;
  const auto row_of = [&](const TapeName& tape) {
    return parts * (tape.number - 1) + (tape.suffix == instant_suffix ? 1 : 0);
  };
  std::vector<std::string> history(parts * tapes.back().tape.number);
  // CIME's archiver spares the files in this table, so a split tape's get further rows.
  for (const auto& tape : tapes) {
    for (const auto& path : tape.history_files) {
      const bool is_first = &path == tape.history_files.data();
      (is_first ? history[row_of(tape.tape)] : history.emplace_back()) = base_name(path);
    }
  }
  std::vector<std::string> buffers(history.size());
  std::vector<std::int32_t> in_use(history.size());
  for (const auto& member : members) {
    buffers[row_of(member.tape)] = base_name(member.path);
    in_use[row_of(member.tape)] = 1;
  }
  constexpr std::int64_t max_chars = 256;
  const std::vector<std::string> dimensions{
      has_parts ? "ntapes_multiply_by_max_split_files" : "ntapes", "max_chars"};
  if (has_parts) {
    restart.schema.define(Dimension{dimensions[0], std::ssize(in_use)});
    restart.add_whole({"history_tape_in_use",
                       ValueType::int32,
                       {dimensions[0]},
                       described("whether the tape has fields")},
                      bytes_of(in_use.data(), in_use.size()));
  }
  restart.add_texts({"locfnh", ValueType::text, dimensions, described("history file name")},
                    history, max_chars);
  restart.add_texts(
      {"locfnhr", ValueType::text, dimensions, described("history restart file name")}, buffers,
      max_chars);
}

Dataset describe_restart(const Model& model, const Weights& weights, std::span<const State> states,
                         std::int64_t nstep, const HostState& host) {
  const Hierarchy& hierarchy = model.hierarchy;
  Dataset dataset = start_dataset(model, hierarchy.all, "Land model restart");
  for (const AxisInfo& axis : host.axes) dataset.schema.define(Dimension{axis.name, axis.size});
  add_clock(dataset, {model.clock, nstep});
  for (const State& state : states) add_state(dataset, hierarchy, state);
  const Naming naming{Naming::File::restart, model.settings.conventions.few_subgrid_variables};
  add_subgrid_structure(dataset, hierarchy, hierarchy.all, naming);
  add_subgrid_weights(dataset, hierarchy, hierarchy.all, weights, naming);
  if (!model.settings.conventions.layers_by_position) {
    add_layer_coordinates(dataset, model.catalogue.axes, states);
    add_layer_coordinates(dataset, host.axes, states);
  }
  for (const Dimension& dimension : dataset.schema.dimensions())
    check_not_own(hierarchy, dimension.name);
  for (const State& state : states) check_not_own(hierarchy, state.info.name);
  add_attributes(dataset.schema, host);
  dataset.schema.attributes().set_text("case", model.settings.caseid);
  record(facts_of_run(model), dataset.schema.attributes());
  return dataset;
}

void write_field_list(const Model& model, std::span<const State> states, const HostState& host) {
  Catalogue catalogue = model.catalogue;
  catalogue.axes.insert(catalogue.axes.end(), host.axes.begin(), host.axes.end());
  const Hierarchy& hierarchy = model.hierarchy;
  for (const Level level : subgrid_levels) {
    const auto& map = hierarchy.levels[level];
    catalogue.typed[level] = map && map->type;
  }
  catalogue.has_area = hierarchy.grid.area.has_value();
  for (const Attribute& attribute : model.attributes) {
    catalogue.attribute_bytes[attribute.name] = std::ssize(attribute.bytes);
  }
  for (const State& state : states) {
    catalogue.states.push_back(state.info);
    if (!state.items.empty()) catalogue.states.back().items = state.item_places->size;
  }
  replace_text(CaseFiles(model.settings).field_list(), catalogue_to_yaml(catalogue));
}

void check_can_hold(const Model& model, std::span<const State> states, const FieldInfo& added) {
  check_not_own(model.hierarchy, added.name);
  for (const State& state : states) {
    if (state.info.name != added.name) continue;
    fail(ErrorKind::usage, "'{}' is both declared with add_state and put; do only one", added.name);
  }
  Schema alone;
  alone.define(Variable{added.name, added.type});
  check_fits(alone, model.settings.format);
}

}  // namespace landio
