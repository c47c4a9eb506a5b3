#include "restart/read/matching.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <deque>
#include <map>

#include "core/errors.hpp"
#include "core/text.hpp"
#include "model/subgrid_variables.hpp"
#include "restart/seal/seal.hpp"

namespace landio {
namespace {

constexpr std::string_view other_grid_remedy =
    "use a restart of this grid and surface data, or interpolate this one in a startup run, as "
    "its finidat_interp_source";

bool converts_safely(ValueType from, ValueType to, bool exactly) {
  if (is_text(from)) return false;
  if (is_real(from) && !is_real(to)) return false;
  if (is_real(to) && !exactly) return true;
  return is_real(from) == is_real(to) ? size_of(from) <= size_of(to) : size_of(from) < size_of(to);
}

// landio never packs, so a scale on what it saved is only the host's label.
Scaling scaling_for(ValueType wanted, const Schema& schema, const Variable& variable) {
  return Scaling(is_sealed(schema) && variable.type == wanted ? Variable{} : variable);
}

// Compares a file's values with those that the model would write, and keeps the first difference.
struct Comparison {
  const Binding* expected;
  ValueType expected_type;
  ValueType stored_type;
  Scaling scaling;
  DistributionPtr where;
  double shift = 0;  // Of an index, by the points that the file has before the run's cell.
  std::optional<std::string> difference{};

  void look(const PointList& list, const void* packed) {
    // Another model's coordinates may have passed through floats, or use the other convention.
    const double tolerance_degrees = 1e-4 + scaling.resolution();
    with_value_type(expected_type, [&](auto zero) {
      std::vector<decltype(zero)> wanted(list.points.size());
      expected->copy(0, list, wanted.data());
      if (stored_type == expected_type && !scaling.is_packed() && shift == 0 &&
          std::memcmp(wanted.data(), packed, wanted.size() * sizeof(zero)) == 0)
        return;
      with_value_type(stored_type, [&](auto stored_zero) {
        const auto* stored = static_cast<const decltype(stored_zero)*>(packed);
        for (std::size_t i = 0; i < wanted.size() && !difference; ++i) {
          const auto number = static_cast<double>(stored[i]);
          const double found = scaling.value_of(number).value_or(number);
          const auto own = static_cast<double>(wanted[i]) + shift;
          if (found == own) continue;
          if (is_real(expected_type) &&
              std::abs(std::remainder(found - own, 360)) < tolerance_degrees)
            continue;
          difference = fmt::format("{}({}) is {} there and {} here", expected->variable,
                                   where->positions[list.points[i]] + 1, found, own);
        }
      });
    });
  }
};

}  // namespace

std::string shape_text(const std::vector<std::string>& names,
                       const std::vector<std::int64_t>& lengths) {
  std::vector<std::string> parts;
  parts.reserve(names.size());
  for (std::size_t d = 0; d < names.size(); ++d)
    parts.push_back(fmt::format("{}{}{}", names[d], names[d].empty() ? "" : "=", lengths[d]));
  return fmt::format("({})", joined(parts, ", "));
}

SubgridMatch compare_subgrid(const Schema& schema, const std::string& path,
                             const Hierarchy& hierarchy, const std::optional<CellInFile>& cell,
                             const ReadBindings& read) {
  const std::string source =
      cell ? fmt::format("{}, at lat {:g}, lon {:g},", path, cell->lat, cell->lon) : path;
  Dataset own;
  Places places;
  std::map<std::string, std::optional<double>> shifts;  // Nothing for what is not compared.
  for (const Level level : subgrid_levels) {
    if (!hierarchy.has(level)) continue;
    const Dimension wanted{std::string(format_word(level)), hierarchy.all[level]->where->size};
    own.schema.define(wanted);
    const Dimension* found = schema.find_dimension(wanted.name);
    if (found == nullptr && level != Level::gridcell) continue;
    const std::int64_t points = cell ? cell->count[level] : found != nullptr ? found->length : 0;
    if (points != wanted.length) {
      fail(ErrorKind::bad_file,
           "{} is for another grid or subgrid: it has {} points of level {}, and this run has {}; "
           "{}",
           source, points, wanted.name, wanted.length, other_grid_remedy);
    }
    places[wanted.name] =
        cell ? cell->places(hierarchy, level, found->length) : hierarchy.all[level]->where;
    if (!cell) continue;
    for (const char* place : {"lat", "lon", "ixy", "jxy"}) shifts[subgrid_name(level, place)] = {};
    for (const Level below : subgrid_levels)
      shifts[subgrid_name(below, wanted.name + "_index")] = static_cast<double>(cell->first[level]);
  }
  add_subgrid_structure(own, hierarchy, hierarchy.all, {});

  std::deque<Comparison> comparisons;
  std::vector<Binding> bindings;
  for (const Binding& expected : own.bindings) {
    const Variable& wanted = *own.schema.find_variable(expected.variable);
    const Variable* found = schema.find_variable(expected.variable);
    const auto shift = shifts.try_emplace(wanted.name, 0).first->second;
    if (found == nullptr || found->dimensions != wanted.dimensions || !shift) continue;
    Comparison& comparison = comparisons.emplace_back(
        Comparison{&expected, wanted.type, found->type, scaling_for(wanted.type, schema, *found),
                   places.at(wanted.dimensions[0]), *shift});
    bindings.push_back({expected.variable, comparison.where,
                        [&comparison](std::int64_t, const PointList& list, void* packed) {
                          comparison.look(list, packed);
                        }});
  }
  read(bindings);
  const auto difference = attempt([&] {
    for (const Comparison& comparison : comparisons) {
      if (!comparison.difference) continue;
      fail(ErrorKind::bad_file, "{} is for another grid or subgrid: {}; {}", source,
           *comparison.difference, other_grid_remedy);
    }
  });
  return {cell || !comparisons.empty(), difference};
}

const Variable* find_state(const Schema& schema, std::string_view name,
                           std::span<const std::string> former_names) {
  const Variable* variable = schema.find_variable(name);
  for (const auto& former : former_names) {
    if (variable == nullptr) variable = schema.find_variable(former);
  }
  return variable;
}

Binding bind_state(const Schema& schema, const std::string& path, DistributionPtr where,
                   const State& state, const Variable& variable, bool exactly) {
  Binding binding{variable.name, std::move(where), unpacking(state.values, variable.type), true};
  std::vector<std::string> names = state.info.axes;
  std::vector<std::int64_t> lengths;
  lengths.reserve(names.size() + 1);
  for (int a = 0; a < state.values.axes(); ++a) lengths.push_back(state.values.layers(a).axis.size);
  bool on_its_level = true;
  if (binding.where) {
    // ELM stores most variables as (point, axes), but its accumulators as (axes, point).
    const std::string points = point_dimension(state);
    const auto& stored = variable.dimensions;
    binding.point_major = stored.empty() || stored.back() != points;
    on_its_level = !stored.empty() && (stored.front() == points || stored.back() == points);
    names.insert(binding.point_major ? names.begin() : names.end(), points);
    lengths.insert(binding.point_major ? lengths.begin() : lengths.end(), binding.where->size);
  }
  const bool transposed =
      names != variable.dimensions &&
      std::is_permutation(names.begin(), names.end(), variable.dimensions.begin(),
                          variable.dimensions.end());
  if (!on_its_level || transposed || schema.shape(variable) != lengths ||
      schema.has_records(variable)) {
    fail(ErrorKind::bad_file,
         "variable '{}' of {} has shape {}, and this run needs {}; use a restart of this model "
         "configuration",
         variable.name, path, shape_text(variable.dimensions, schema.shape(variable)),
         shape_text(names, lengths));
  }
  const ValueType wanted = state.info.type;
  if (const Scaling scaling = scaling_for(wanted, schema, variable); scaling.is_packed()) {
    if (!is_real(wanted)) {
      fail(ErrorKind::bad_file,
           "variable '{}' of {} is packed with scale_factor or add_offset, and the model's array "
           "holds integers; store it as plain integers",
           variable.name, path);
    }
    binding.copy = unpacking(state.values, variable.type, scaling);
  }
  if (!converts_safely(variable.type, wanted, exactly)) {
    fail(ErrorKind::bad_file,
         "variable '{}' of {} has a type that the model's array cannot hold exactly; give an array "
         "of the type that was saved",
         variable.name, path);
  }
  return binding;
}

}  // namespace landio
