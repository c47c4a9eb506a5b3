#include "recorder/agreement.hpp"

#include <algorithm>

#include "config/catalogue/catalogue_file.hpp"
#include "core/calendar.hpp"
#include "core/findings.hpp"
#include "core/hash.hpp"
#include "core/text.hpp"
#include "decomp/type_codes.hpp"

namespace landio {
namespace {

// Calls visit(kind, info, source) for each field and constant.
void for_each_sampled(Description& description, const auto& visit) {
  for (std::size_t f = 0; f < description.fields.size(); ++f)
    visit("field", description.catalogue.fields[f], description.fields[f]);
  for (std::size_t c = 0; c < description.constants.size(); ++c)
    visit("constant", description.catalogue.constants[c], description.constants[c]);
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

std::vector<std::string> summary_of(Description& description) {
  std::vector<std::string> lines;
  lines.reserve(description.catalogue.axes.size());
  for (const AxisInfo& axis : description.catalogue.axes) {
    lines.push_back(fmt::format("axis '{}' of size {} with contents {:x}", axis.name, axis.size,
                                hash_of(bytes_of(axis.coordinates.data(), axis.coordinates.size()) +
                                        bytes_of(axis.bounds.data(), axis.bounds.size()) +
                                        axis.units + axis.long_name + axis.positive)));
  }
  for (const Level level : subgrid_levels) {
    for (const auto& [code, name] : description.type_names[level]) {
      lines.push_back(fmt::format("{} type {} named '{}'", name_of(level), code, name));
    }
  }
  for_each_sampled(description, [&](auto kind, const FieldInfo& info, const FieldSource& source) {
    lines.push_back(summary_of(kind, info) + missing_text(source.own_missing));
  });
  if (const auto& own = description.host.missing_value)
    lines.push_back("the host" + missing_text(own));
  for (const State& state : description.host.states) {
    lines.push_back(fmt::format("{}, optional {}, formerly '{}'", summary_of("state", state.info),
                                state.optional, joined(state.former_names, ", ")));
  }
  for (const Attribute& attribute : description.attributes) {
    lines.push_back(
        fmt::format("attribute '{}' with contents {:x}", attribute.name, hash_of(attribute.bytes)));
  }
  return lines;
}

// Notes in the catalogue which optional arrays are given. Only a rank without points may leave out
// one that another gives.
void settle_options(const Communicator& comm, Description& description,
                    const Hierarchy& hierarchy) {
  // Calls visit(array, the level that needs it, the field, the option, where to note that it is
  // given).
  const auto for_each_option = [&](const auto& visit) {
    for_each_sampled(description, [&](auto, FieldInfo& info, const FieldSource& source) {
      visit(source.column_scale, std::max(info.level, Level::column), info.name, "column_scale",
            info.has_column_scale);
      visit(source.layers_present, info.level, info.name, "layers_present",
            info.has_layers_present);
    });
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

}  // namespace

void agree_on_points(const Communicator& comm, Description& description, Model& model) {
  auto summary = description.subgrid.summary();
  for (const auto& [name, set] : description.host.item_sets)
    summary.push_back(fmt::format("ragged set '{}' on {}", name, name_of(set.level)));
  const Clock& clock = model.clock;
  summary.push_back(fmt::format("a {} clock from {} with reference {} and dt {} s",
                                name_of(clock.calendar), to_text(clock.start),
                                to_text(clock.reference.value_or(clock.start)), clock.dt.count()));
  comm.require_same(summary);
  model.hierarchy = std::move(description.subgrid).build(comm);
  for (auto& entry : description.host.item_sets) {
    ItemSet& set = entry.second;
    comm.together([&] {
      check_on_level(model.hierarchy, {counts_name(entry.first), set.level}, set.counts);
    });
    set.places = distribute_items(comm, *model.hierarchy.all[set.level]->where, set.counts);
  }
}

void agree_on_the_rest(const Communicator& comm, Description& description, Model& model,
                       std::optional<Weights>& weights) {
  const Hierarchy& hierarchy = model.hierarchy;
  Catalogue& catalogue = description.catalogue;
  comm.require_same(summary_of(description));
  settle_options(comm, description, hierarchy);
  catalogue.corners = hierarchy.grid.mesh.corners;
  catalogue.has_landfrac = hierarchy.grid.landfrac.has_value();
  for (const Level level : subgrid_levels) {
    const auto& map = hierarchy.levels[level];
    if (map) catalogue.sizes[level] = hierarchy.all[level]->where->size;
    if (map && map->type) {
      catalogue.types[level] = gather_types(comm, *map, description.type_names[level]);
    } else if (!description.type_names[level].empty()) {
      fail(ErrorKind::usage,
           "name_type names a {0} type, but no {0} has one; give add_level a type", name_of(level));
    }
  }
  comm.together([&] {
    Findings findings;
    for_each_sampled(description, [&](auto, const FieldInfo& info, FieldSource& source) {
      findings.check("", [&] { check_source(hierarchy, info, source); });
      source.layers_in_place = model.settings.layers_in_place;
      if (!source.own_missing) source.own_missing = description.host.missing_value;
      if (source.own_missing == missing) source.own_missing.reset();  // For the faster kernel.
    });
    for (const State& state : description.host.states)
      findings.check("", [&] { check_on_level(hierarchy, state.info, state.values); });
    findings.raise(ErrorKind::usage);
    weights.emplace(hierarchy, model.settings.conventions.keeps_inactive_weights);
    model.catalogue = catalogue;
    model.attributes = description.attributes;
  });
}

}  // namespace landio
