#include "restart/state/state.hpp"

#include <limits>
#include <numeric>

#include "core/errors.hpp"
#include "model/subgrid_variables.hpp"

namespace landio {

Attribute interpinic_from(const std::string& word) {
  if (word == "interp") return {interpinic_attribute, 1};
  if (word == "copy") return {interpinic_attribute, 2};
  if (word == "skip") return {interpinic_attribute, 3};
  fail(ErrorKind::usage, "'{}' is no interpinic_flag; use interp, copy or skip", word);
}

bool says_skip(const Attribute* interpinic) {
  return interpinic != nullptr &&
         interpinic->number() >= 3;  // CTSM has 4 for what goes with areas.
}

std::int64_t mean_bytes_per_rank(const DistributionPtr& where, std::int64_t planes, ValueType type,
                                 int ranks) {
  return (where ? (where->size + ranks - 1) / ranks : 1) * planes * size_of(type);
}

void copy_planes(const PlaneCopy& copy, std::int64_t points, std::int64_t planes,
                 std::int64_t width, char* packed) {
  std::vector<LocalIndex> all(points);
  std::iota(all.begin(), all.end(), 0);
  for (std::int64_t plane = 0; plane < planes && points > 0; ++plane)
    copy(plane, {all, true}, packed + plane * points * width);
}

StateCopy::StateCopy(State state) : state_(std::move(state)) {
  if (state_.shape_only) return;
  const Array values = state_.values;
  const std::int64_t width = size_of(stored_type(values.type()));
  std::int64_t stride = values.points() * plane_count(values) * width;
  storage_.resize(stride / 8 + 1);
  copy_planes(packing(values), values.points(), plane_count(values), width,
              reinterpret_cast<char*>(storage_.data()));
  const Type type = is_logical(values.type()) ? Type::logical32 : values.type();
  state_.values = Array(storage_.data(), type, values.points(), width);
  for (int a = 0; a < values.axes(); ++a) {
    stride /= values.layers(a).axis.size;
    state_.values = state_.values.along(values.layers(a).axis, stride);
  }
}

const Attribute* HostState::mark(const std::string& variable, std::string_view name) const {
  const auto found = attributes_of_variables.find(variable);
  return found != attributes_of_variables.end() ? found->second.find(name) : nullptr;
}

Places places_of(const Hierarchy& hierarchy, const HostState& host) {
  Places places;
  for (const auto& [items, set] : host.item_sets) places[items] = set.places;
  for (const Level level : subgrid_levels) {
    if (hierarchy.has(level)) places[std::string(format_word(level))] = hierarchy.all[level]->where;
  }
  return places;
}

std::string counts_name(std::string_view items) {
  return std::string(items) + "_count";
}

std::int64_t total_items(const std::string& items, std::span<const std::int64_t> counts) {
  std::int64_t total = 0;
  for (const std::int64_t count : counts) {
    if (count < 0 || count > std::numeric_limits<LocalIndex>::max() - total) {
      fail(ErrorKind::usage,
           "a point has {} items of '{}'; counts are at least 0, and sum to under 2^31 on a rank",
           count, items);
    }
    total += count;
  }
  return total;
}

State with_narrow_counts(State counts, std::vector<std::int32_t>& storage) {
  counts.values = storage = to_vector<std::int32_t>(counts.values);
  counts.info.set_type(Type::int32);
  return counts;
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
    copy_planes(binding.copy, 1, plane_count(state.values), size_of(state.info.type),
                binding.whole.data());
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
