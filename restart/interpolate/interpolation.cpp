#include "restart/interpolate/interpolation.hpp"

#include <algorithm>

#include "core/errors.hpp"
#include "model/subgrid_variables.hpp"
#include "restart/interpolate/donor_search.hpp"
#include "restart/interpolate/layers.hpp"
#include "restart/interpolate/source_file.hpp"

namespace landio {
namespace {

// Whether a host restores straight into the weights, flags or types that it lent to landio. A rank
// without points cannot tell.
bool is_lent_subgrid(const Hierarchy& hierarchy, const State& state) {
  if (!state.items.empty() || !hierarchy.has(state.info.level) || state.values.points() == 0)
    return false;
  const LevelMap& map = *hierarchy.levels[state.info.level];
  return std::ranges::any_of(
      std::array{map.weight, map.weight_in_cell, map.active, map.changing_type.value_or(Array())},
      [&](const Array& lent) { return same_view(lent, state.values); });
}

// What a get leaves unsaid, for a file that is to hold it.
State described_like(const Variable& variable, State state) {
  const auto names = axes_in_file(state, variable);
  for (std::size_t a = 0; a < names.size(); ++a) {
    if (state.info.axes[a].empty()) state.info.axes[a] = names[a];
  }
  state.info.units = variable.attributes.text("units");
  state.info.long_name = variable.attributes.text("long_name");
  state.points_last = !names.empty() && variable.dimensions.back() == point_dimension(state);
  return state;
}

}  // namespace

Interpolation::Interpolation(const Communicator& comm, RestartInput& input, const Host& host,
                             const LogSink& log)
    : comm_(comm),
      input_(input),
      host_(host),
      weights_(host.model.hierarchy, host.model.settings.conventions.keeps_inactive_weights),
      axes_(input.schema(), [&](std::span<const Binding> bindings) { input.read(bindings); }) {
  log(Severity::note, fmt::format("interpolating the state from {}", input.path()));
  weights_.refresh(host.model.hierarchy);
  auto outcomes = find_donors(comm, input, host.model.hierarchy, weights_, log);
  for (const Level level : subgrid_levels) {
    auto& outcome = outcomes[level];
    if (!outcome) continue;
    const Dimension& dimension = *input.schema().find_dimension(format_word(level));
    donors_are_own_[level] = outcome->are_own;
    donors_.try_emplace(dimension.name, comm, dimension.length, std::move(outcome->positions));
  }
}

// The file has no counts, so it can only be this run's own, or a block of one size at each point.
void Interpolation::add_fixed_items(const std::string& items, Level level,
                                    std::span<const std::int64_t> counts,
                                    const Distribution& places) {
  const auto found = donors_.find(std::string(format_word(level)));
  const Dimension* dimension = input_.schema().find_dimension(items);
  if (found == donors_.end() || dimension == nullptr) return;
  if (donors_are_own_[level] && dimension->length == places.size) {
    donors_.try_emplace(items, comm_, places.size, places.positions);
    return;
  }
  const Donors& points = found->second;
  const std::int64_t block = dimension->length / points.where()->size;
  std::int64_t misfits = std::ranges::count_if(counts, [&](std::int64_t n) { return n != block; });
  comm_.sum({&misfits, 1});
  if (misfits > 0 || block * points.where()->size != dimension->length) return;
  std::vector<std::int64_t> starts = points.where()->positions;
  for (std::int64_t& start : starts) start *= block;
  donors_.try_emplace(items, points.of_items(comm_, dimension->length, starts, counts));
}

// Null for global state.
const Donors* Interpolation::donors_of(const State& state) const {
  const std::string dimension = point_dimension(state);
  if (dimension.empty()) return nullptr;
  if (const auto found = donors_.find(dimension); found != donors_.end()) return &found->second;
  if (state.items.empty()) {
    fail(ErrorKind::bad_file,
         "'{}' cannot be interpolated, since {} lacks {} or {}; use a restart that says where its "
         "points are",
         state.info.name, input_.path(), subgrid_name(state.info.level, "lat"),
         subgrid_name(state.info.level, "lon"));
  }
  fail(ErrorKind::bad_file,
       "'{}' cannot be interpolated, since {} does not tell whose the items of '{}' are; give "
       "add_items the same count at every point of both grids, or save the set with put_counts",
       state.info.name, input_.path(), dimension);
}

// The host's word counts before the file's.
bool Interpolation::is_left_alone(const State& state, const Variable& variable) const {
  const auto& marks = host_.extras.attributes_of_variables;
  std::optional<double> flag;
  if (const auto own = marks.find(state.info.name); own != marks.end())
    flag = own->second.number(interpinic_attribute);
  if (!flag && (is_subgrid_name(state.info.name) || is_lent_subgrid(host_.model.hierarchy, state)))
    return true;
  if (!flag) flag = variable.attributes.number(interpinic_attribute);
  return flag >= static_cast<double>(Interpinic::skip);  // CTSM has 4 for what goes with areas.
}

std::size_t Interpolation::fill(std::span<const State> states) {
  std::vector<std::int64_t> objections;
  for (const State& state : states) {
    const Variable* variable = input_.variable_of(state);
    objections.push_back(variable == nullptr || is_left_alone(state, *variable) ? 1 : 0);
  }
  comm_.sum(objections);
  const LayerContext context{input_.schema(), input_.path(),
                             axes_,           host_.catalogue.axes,
                             host_.extras,    host_.model.settings.conventions.layers_by_position};
  // Each rank has the marks and axes that it was given.
  std::vector<LayerMaps> maps(states.size());
  comm_.together([&] {
    for (std::size_t s = 0; s < states.size(); ++s) {
      if (objections[s] == 0)
        maps[s] = layer_maps(context, states[s], *input_.variable_of(states[s]));
    }
  });
  std::vector<Binding> bindings;
  for (std::size_t s = 0; s < states.size(); ++s) {
    if (objections[s] > 0) continue;
    const State& state = states[s];
    const Variable& variable = *input_.variable_of(state);
    if (!maps[s].empty()) {
      fill_other_layers(input_, variable, donors_of(state), maps[s], state);
    } else {
      bindings.push_back(bind_through(donors_of(state), input_, state, variable));
    }
  }
  input_.read_in_passes(std::move(bindings));
  return std::ranges::count(objections, 0);
}

std::vector<const State*> Interpolation::restore(std::span<const State> states) {
  fill(states);
  std::vector<const State*> absent;
  for (const State& state : states) {
    keep(state);
    if (input_.variable_of(state) == nullptr) absent.push_back(&state);
  }
  return absent;
}

bool Interpolation::get(const State& state) {
  if (fill({&state, 1}) == 0) return false;
  keep(described_like(*input_.variable_of(state), state));
  return true;
}

bool Interpolation::get_counts(const std::string& items, Level level, const Array& counts) {
  State state{{.name = counts_name(items), .level = level, .type = stored_type(counts.type())},
              counts};
  if (fill({&state, 1}) == 0) return false;
  const auto own = input_.place_items(host_.model.hierarchy, items, level, counts);
  const Variable& stored = *input_.variable_of(state);
  const Donors& points = *donors_of(state);
  const auto starts = read_item_starts(comm_, input_, stored, *points.where());
  donors_.insert_or_assign(items, points.of_items(comm_, starts.back(), starts, own));

  const auto narrow = to_vector<std::int32_t>(counts);
  state.values = narrow;
  state.info.type = ValueType::int32;
  keep(described_like(stored, state));
  return true;
}

void Interpolation::keep(const State& state) {
  if (host_.model.settings.finidat_interp_dest.empty()) return;
  if (!is_landios_own(host_.model.hierarchy, state.info.name))
    result_.insert_or_assign(state.info.name, StateCopy(state));
}

Dataset Interpolation::result() const {
  RestartExtras extras = host_.extras;
  std::vector<State> states;
  for (const auto& entry : result_) {
    const State& state = states.emplace_back(entry.second.state());
    for (int a = 0; a < state.values.axes(); ++a)
      extras.axes.push_back({state.info.axes[a], state.values.layers(a).axis.size});
  }
  return describe_restart(host_.model, weights_, states, 0, extras);
}

}  // namespace landio
