#include "recorder/array_checks.hpp"

#include <algorithm>
#include <array>

#include "config/catalogue/catalogue_file.hpp"
#include "core/errors.hpp"
#include "core/text.hpp"
#include "decomp/hierarchy_builder.hpp"

namespace landio {

void check_name(std::string_view name) {
  if (name.starts_with("landio_")) {
    fail(ErrorKind::usage, "names that start with landio_ are landio's; rename '{}'", name);
  }
  if (is_valid_name(name)) return;
  fail(ErrorKind::usage,
       "'{}' cannot be a name; use up to 128 letters, digits and _ . + -, starting with a letter "
       "or digit",
       name);
}

FieldInfo describe_array(const Catalogue& catalogue, std::string_view name, Level level,
                         const Array& values, bool needs_named_axes) {
  check_name(name);
  if (level < Level::gridcell || level > Level::global)
    fail(ErrorKind::usage, "the level of '{}' is unknown", name);
  if (values.axes() > 2)
    fail(ErrorKind::usage, "'{}' has more than two axes; merge two of them", name);
  FieldInfo info{.name = std::string(name), .level = level};
  info.set_type(values.type());
  for (int a = 0; a < values.axes(); ++a) {
    const Axis axis = values.layers(a).axis;
    if (!needs_named_axes && axis.id == Axis().id && axis.size > 0 && axis.size <= max_planes) {
      info.axes.emplace_back();
      continue;
    }
    if (axis.id < 0 || axis.id >= std::ssize(catalogue.axes) ||
        catalogue.axes[axis.id].size != axis.size) {
      fail(ErrorKind::usage, "an axis of '{}' is not one that add_axis of this Recorder returned",
           name);
    }
    info.axes.push_back(catalogue.axes[axis.id].name);
  }
  if (plane_count(values) > max_planes) {
    fail(ErrorKind::usage, "'{}' has more than {} values per point; split it", name, max_planes);
  }
  return info;
}

void check_dimension_name(const Catalogue& catalogue, std::string_view name) {
  check_name(name);
  constexpr std::array own{"gridcell", "topounit", "landunit", "column", "pft",
                           "lat",      "lon",      "lndgrid",  "site",   "time"};
  if (std::ranges::count(own, name) + std::ranges::count(catalogue.axes, name, &AxisInfo::name) >
      0) {
    fail(ErrorKind::usage, "files have a dimension '{}' already; choose another name", name);
  }
}

State describe_state(const Catalogue& catalogue, const Hierarchy& hierarchy, const StateCall& call,
                     bool needs_named_axes) {
  const bool is_counts = call.kind == StateCall::Kind::counts;
  if (is_counts) check_counts(call.items, call.level, call.values);
  State state{describe_array(catalogue, is_counts ? counts_name(call.items) : call.name, call.level,
                             call.values, needs_named_axes),
              call.values};
  (is_counts ? state.counted : state.items) = call.items;
  if (state.items.empty()) check_on_level(hierarchy, state.info, state.values);
  return state;
}

void check_counts(std::string_view items, Level level, const Array& counts) {
  if (level < Level::gridcell || level > Level::pft || counts.axes() != 0 ||
      !is_integer(counts.type())) {
    fail(ErrorKind::usage,
         "the counts of '{}' must be one integer for each point of a subgrid level", items);
  }
}

void check_restorable(const State& state) {
  if (state.values.points() <= 0 || state.values.writable()) return;
  fail(ErrorKind::usage,
       "the array for '{}' is const, so it cannot be restored; give a writable one",
       state.info.name);
}

void check_on_level(const Hierarchy& hierarchy, const FieldInfo& info, const Array& values) {
  if (info.level == Level::global) {
    if (values.points() > 1) {
      fail(ErrorKind::usage,
           "global '{}' has {} values beyond its axes; give it an axis of that size", info.name,
           values.points());
    }
    return check_points(values, 1, fmt::format("'{}'", info.name));
  }
  if (!hierarchy.has(info.level)) {
    fail(ErrorKind::usage, "'{}' is on level {}, which the model lacks; call add_level", info.name,
         name_of(info.level));
  }
  check_points(values, hierarchy.count(info.level), fmt::format("'{}'", info.name));
}

}  // namespace landio
