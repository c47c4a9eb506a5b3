#include "restart/state/state.hpp"

#include <numeric>

#include "core/errors.hpp"
#include "model/subgrid_variables.hpp"

namespace landio {

Attribute interpinic_from(const std::string& word) {
  const auto flag = [](Interpinic value) {
    return Attribute{interpinic_attribute, static_cast<int>(value)};
  };
  if (word == "interp") return flag(Interpinic::interp);
  if (word == "copy") return flag(Interpinic::copy);
  if (word == "skip") return flag(Interpinic::skip);
  fail(ErrorKind::usage, "'{}' is no interpinic_flag; use interp, copy or skip", word);
}

std::int64_t mean_bytes_per_rank(const DistributionPtr& where, std::int64_t planes, ValueType type,
                                 int ranks) {
  return (where ? (where->size + ranks - 1) / ranks : 1) * planes * size_of(type);
}

void pack_planes(const Array& values, char* out) {
  std::vector<LocalIndex> points(values.points());
  std::iota(points.begin(), points.end(), 0);
  const PlaneCopy copy = packing(values);
  for (std::int64_t plane = 0; plane < plane_count(values) && !points.empty(); ++plane) {
    copy(plane, {points, true},
         out + plane * values.points() * size_of(stored_type(values.type())));
  }
}

std::string counts_name(std::string_view items) {
  return std::string(items) + "_count";
}

std::string point_dimension(const State& state) {
  if (!state.items.empty()) return state.items;
  return state.info.level == Level::global ? "" : std::string(format_word(state.info.level));
}

DistributionPtr distribution_of(const State& state, const Hierarchy& hierarchy) {
  if (!state.items.empty()) return state.item_places;
  return state.info.level == Level::global ? nullptr : hierarchy.all[state.info.level]->where;
}

Binding binding_of(const State& state, const Hierarchy& hierarchy) {
  Binding binding{state.info.name, distribution_of(state, hierarchy), packing(state.values),
                  !state.points_last};
  if (!binding.where && state.values.points() > 0) {
    binding.whole.resize(plane_count(state.values) * size_of(state.info.type));
    pack_planes(state.values, binding.whole.data());
  }
  return binding;
}

void add_state(Dataset& dataset, const Hierarchy& hierarchy, const State& state) {
  const FieldInfo& info = state.info;
  Variable variable =
      with_fill_value({info.name, info.type, info.axes, described(info.long_name, info.units)});
  if (info.logical_bits > 0) {
    const std::array<std::int32_t, 2> flags{0, 1};
    variable.attributes.set(
        {"flag_values", ValueType::int32, bytes_of(flags.data(), flags.size())});
    variable.attributes.set_text("flag_meanings", "FALSE TRUE");
  }
  const DistributionPtr where = distribution_of(state, hierarchy);
  variable.attributes.set(
      interpinic_from(is_subgrid_name(info.name) ? "skip" : (where ? "interp" : "copy")));
  if (where) {
    if (!info.axes.empty()) variable.attributes.set({"switchdim_flag", state.points_last ? 0 : 1});
    dataset.schema.define(Dimension{point_dimension(state), where->size});
    auto& dimensions = variable.dimensions;
    dimensions.insert(state.points_last ? dimensions.end() : dimensions.begin(),
                      point_dimension(state));
  }
  dataset.define(std::move(variable));
  if (!state.shape_only) dataset.bindings.push_back(binding_of(state, hierarchy));
}

}  // namespace landio
