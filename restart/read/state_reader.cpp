#include "restart/read/state_reader.hpp"

#include <array>
#include <limits>

#include "core/errors.hpp"
#include "core/text.hpp"
#include "decomp/hierarchy_builder.hpp"
#include "restart/read/matching.hpp"

namespace landio {
namespace {

std::optional<CellInFile> own_cell_in(const RestartInput& input, const RestartContext& context) {
  const Model& model = context.model;
  if (!takes_one_cell(model.settings, model.hierarchy, input.schema())) return std::nullopt;
  const GridMap& grid = model.hierarchy.grid;
  constexpr double lowest = std::numeric_limits<double>::lowest();
  std::array place =
      grid.lat.empty() ? std::array{lowest, lowest} : std::array{grid.lat[0], grid.lon[0]};
  context.comm.maximum(place);
  return context.comm.values_from_root<CellInFile>([&] {
    return std::vector{
        find_cell(model.settings, model.hierarchy, SerialFile(input.path()), place[0], place[1])};
  })[0];
}

}  // namespace

StateReader::StateReader(const RestartContext& context)
    : input(context.bridge, context.start.restart,
            continues(context.model.settings) && !context.start.takes_over),
      suitability(input.schema(), input.path(), context.model.settings, input.reader()),
      context_(context),
      places_(places_of(context.model.hierarchy, context.host)) {
  if (context.model.settings.use_init_interp) {
    interpolation.emplace(context, input, std::nullopt);
    return;
  }
  const auto cell = own_cell_in(input, context);
  const SubgridMatch match =
      compare_subgrid(input.schema(), input.path(), context.model.hierarchy, cell, input.reader());
  context.comm.agree(match.difference);
  if (cell) interpolation.emplace(context, input, cell);
  if (match.is_described) return;
  context.log(
      Severity::warning,
      fmt::format("{} has no *1d_* variables, so only its sizes were compared with this grid",
                  input.path()));
}

// The one way in which state is read. Returns whether there was any to read.
bool StateReader::fill(std::span<const State> states, bool reads_ahead) {
  std::vector<const State*> found;
  for (const State& state : states) {
    if (input.variable_of(state) != nullptr) found.push_back(&state);
  }
  std::vector<Binding> bindings;
  if (interpolation) {
    bindings = interpolation->bind(found);
  } else {
    for (const State* state : found) {
      const Variable& variable = *input.variable_of(*state);
      const Binding binding = input.bind(places_[point_dimension(*state)], *state, variable);
      has_at_hand(&variable) ? deliver(binding) : bindings.push_back(binding);
    }
  }
  const auto error = attempt([&] {
    if (reads_ahead && !bindings.empty()) context_.comm.together([&] { read_ahead(bindings); });
    input.read(bindings);
  });
  if (!error) return !found.empty();
  ahead_.clear();
  throw Error(*error);
}

// Hosts read in the order in which they wrote. So a portion of the variables after the one asked
// for is read with it, and small variables share their collectives.
void StateReader::read_ahead(std::vector<Binding>& bindings) {
  const Schema& schema = input.schema();
  const auto places_along = [&](const std::string& name) {
    const DistributionPtr& where = places_[name];
    return where && where->size == schema.find_dimension(name)->length ? where : nullptr;
  };
  ahead_.clear();
  std::int64_t room = portion_bytes;
  for (const Variable& variable :
       std::span(schema.variables()).subspan(schema.variable_id(bindings[0].variable) + 1)) {
    if (input.has_read(variable) || schema.has_records(variable) || is_text(variable.type))
      continue;
    Binding binding{variable.name};
    if (!variable.dimensions.empty()) {
      binding.where = places_along(variable.dimensions.back());
      binding.point_major = !binding.where;
      if (!binding.where) binding.where = places_along(variable.dimensions.front());
    }
    const DistributionPtr& where = binding.where;
    const std::int64_t planes = schema.values(variable) / (where ? where->size : 1);
    room -= mean_bytes_per_rank(where, planes, variable.type, context_.comm.size());
    if (room < 0) break;
    Held& held = ahead_[variable.name] = {where, where ? std::ssize(where->positions) : 1, planes,
                                          size_of(variable.type)};
    held.storage.resize(held.points * planes * held.width / 8 + 1);
    binding.copy = [&held](std::int64_t plane, const PointList& list, void* packed) {
      with_word_of(held.width, [&](auto zero) {
        const auto* in = static_cast<const decltype(zero)*>(packed);
        auto* out = reinterpret_cast<decltype(zero)*>(held.plane(plane));
        for (const LocalIndex point : list.points) out[point] = *in++;
      });
    };
    bindings.push_back(std::move(binding));
  }
}

void StateReader::deliver(const Binding& binding) {
  Held& held = ahead_.at(binding.variable);
  if (held.where != binding.where) {
    fail(ErrorKind::usage, "the restart has '{}' on another level or ragged set; get it on that",
         binding.variable);
  }
  copy_planes(binding.copy, held.points, held.planes, held.width, held.plane(0));
}

bool StateReader::has_at_hand(const Variable* variable) const {
  return !interpolation && (variable == nullptr || ahead_.contains(variable->name));
}

void StateReader::restore(std::span<const State> states) {
  Findings changes;
  suitability.check(context_.model, states, changes);
  raise_or_warn(changes, context_.log);
  fill(states, false);
  input.verify_the_rest();
  std::vector<std::string> absent;
  for (const State& state : states) {
    if (interpolation) interpolation->keep(state);
    if (!state.optional && input.variable_of(state) == nullptr) absent.push_back(state.info.name);
  }
  if (absent.empty()) return;
  const std::string lack = input.path() + " lacks the state " + joined(absent, ", ");
  if (continues(context_.model.settings)) {
    fail(ErrorKind::bad_file,
         "{}; declare it optional or give its former name, or start a branch run", lack);
  }
  context_.log(Severity::warning, lack + ", which keeps its initial values");
}

void StateReader::prepare(State& state) {
  if (!state.items.empty() && input.variable_of(state) != nullptr) {
    state.item_places = places_[state.items];
    if (!state.item_places) {
      fail(ErrorKind::usage, "the counts of '{}' are not known; call get_counts before get_items",
           state.items);
    }
    check_points(state.values, std::ssize(state.item_places->positions),
                 fmt::format("'{}'", state.info.name));
  }
  suitability.check_wanted(state, context_.axes);
}

bool StateReader::get(const State& state) {
  if (!fill({&state, 1}, !interpolation && state.counted.empty())) return false;
  if (!state.counted.empty()) {
    const auto counts = to_vector<std::int64_t>(state.values);
    context_.comm.together([&] { total_items(state.counted, counts); });
    ahead_.clear();
    places_[state.counted] =
        distribute_items(context_.comm, *places_.at(point_dimension(state)), counts);
  }
  if (interpolation) interpolation->note_got(state);
  return true;
}

}  // namespace landio
