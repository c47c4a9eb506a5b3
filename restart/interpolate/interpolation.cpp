#include "restart/interpolate/interpolation.hpp"

#include <algorithm>
#include <utility>

#include "core/errors.hpp"
#include "model/subgrid_variables.hpp"
#include "restart/interpolate/donor_search.hpp"
#include "restart/interpolate/layers.hpp"
#include "restart/interpolate/source_file.hpp"
#include "restart/state/restart_contents.hpp"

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

}  // namespace

Interpolation::Interpolation(const RestartContext& context, RestartInput& input,
                             const std::optional<CellInFile>& cell)
    : context_(context),
      input_(input),
      takes_all_as_it_is_(cell.has_value()),
      weights_(context.model.hierarchy, context.model.settings.conventions.keeps_inactive_weights),
      axes_(input.schema(), input.reader()) {
  const Hierarchy& hierarchy = context.model.hierarchy;
  if (cell) {
    context.log(Severity::note,
                fmt::format("taking from {} the state of {}", input.path(), cell->text()));
    for (const Level level : subgrid_levels) {
      if (!hierarchy.has(level)) continue;
      const Dimension& points = *input.schema().find_dimension(format_word(level));
      donors_.try_emplace(points.name, context.comm, points.length,
                          cell->places(hierarchy, level, points.length)->positions);
    }
  } else {
    context.log(Severity::note, fmt::format("interpolating the state from {}", input.path()));
    weights_.refresh(hierarchy);
    donors_ = find_donors(context.comm, input, hierarchy, weights_, context.log);
  }
  for (const auto& [items, set] : context.host.item_sets) add_fixed_items(items, set);
}

// The file has no counts, so it can only be this run's own, or a block of one size at each point.
void Interpolation::add_fixed_items(const std::string& items, const ItemSet& set) {
  const Communicator& comm = context_.comm;
  const auto found = donors_.find(std::string(format_word(set.level)));
  const Dimension* dimension = input_.schema().find_dimension(items);
  if (found == donors_.end() || dimension == nullptr) return;
  const Donors& points = found->second;
  if (points.are_own && dimension->length == set.places->size) {
    donors_.try_emplace(items, comm, set.places->size, set.places->positions);
    return;
  }
  const std::int64_t block = dimension->length / points.where()->size;
  std::int64_t misfits = std::ssize(set.counts) - std::ranges::count(set.counts, block);
  comm.sum({&misfits, 1});
  if (misfits > 0 || block * points.where()->size != dimension->length) return;
  std::vector<std::int64_t> starts = points.where()->positions;
  for (std::int64_t& start : starts) start *= block;
  donors_.try_emplace(items, points.of_items(comm, dimension->length, starts, set.counts));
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
  if (takes_all_as_it_is_) return false;
  const Attribute* own = context_.host.mark(state.info.name, interpinic_attribute);
  if (own != nullptr) return says_skip(own);
  return is_subgrid_name(state.info.name) || is_lent_subgrid(context_.model.hierarchy, state) ||
         says_skip(variable.attributes.find(interpinic_attribute));
}

std::vector<Binding> Interpolation::bind(std::vector<const State*>& states) {
  std::vector<std::int64_t> objections(states.size());
  for (std::size_t s = 0; s < states.size(); ++s)
    objections[s] = is_left_alone(*states[s], *input_.variable_of(*states[s])) ? 1 : 0;
  context_.comm.sum(objections);
  const LayerContext layers{
      input_.schema(), input_.path(), axes_,
      context_.axes,   context_.host, context_.model.settings.conventions.layers_by_position};
  // Each rank has the marks and axes that it was given.
  std::vector<LayerMaps> maps;
  context_.comm.together([&] {
    auto objection = objections.begin();
    for (const State* state : std::exchange(states, {})) {
      if (*objection++ > 0) continue;
      states.push_back(state);
      maps.push_back(takes_all_as_it_is_ ? LayerMaps()
                                         : layer_maps(layers, *state, *input_.variable_of(*state)));
    }
  });
  std::vector<Binding> bindings;
  for (std::size_t s = 0; s < states.size(); ++s) {
    const State& state = *states[s];
    const Variable& variable = *input_.variable_of(state);
    if (!maps[s].empty()) {
      fill_other_layers(input_, variable, donors_of(state), maps[s], state);
    } else {
      bindings.push_back(bind_through(donors_of(state), input_, state, variable));
    }
  }
  return bindings;
}

void Interpolation::note_got(State state) {
  const Variable& variable = *input_.variable_of(state);
  std::vector<std::int32_t> narrow;
  if (!state.counted.empty()) {
    const Donors& points = *donors_of(state);
    const auto starts = read_item_starts(context_.comm, input_, variable, *points.where());
    donors_.insert_or_assign(state.counted, points.of_items(context_.comm, starts.back(), starts,
                                                            to_vector<std::int64_t>(state.values)));
    state = with_narrow_counts(std::move(state), narrow);
  }
  // The result takes from the file what a get leaves unsaid.
  const auto names = axes_in_file(state, variable);
  for (std::size_t a = 0; a < names.size(); ++a) {
    if (state.info.axes[a].empty()) state.info.axes[a] = names[a];
  }
  state.info.units = variable.attributes.text("units");
  state.info.long_name = variable.attributes.text("long_name");
  state.points_last = !names.empty() && variable.dimensions.back() == point_dimension(state);
  keep(state);
}

void Interpolation::keep(const State& state) {
  if (context_.model.settings.finidat_interp_dest.empty()) return;
  if (!is_landios_own(context_.model.hierarchy, state.info.name))
    result_.insert_or_assign(state.info.name, StateCopy(state));
}

Dataset Interpolation::result() const {
  HostState host = context_.host;
  std::vector<State> states;
  for (const auto& entry : result_) {
    const State& state = states.emplace_back(entry.second.state());
    for (int a = 0; a < state.values.axes(); ++a)
      host.axes.push_back({state.info.axes[a], state.values.layers(a).axis.size});
  }
  return describe_restart(context_.model, weights_, states, 0, host);
}

}  // namespace landio
