#include "restart/read/restart_input.hpp"

#include "core/errors.hpp"
#include "restart/read/matching.hpp"
#include "restart/seal/seal.hpp"
#include "restart/state/puts.hpp"

namespace landio {

RestartInput::RestartInput(Bridge& bridge, const std::string& path, bool resuming)
    : bridge_(bridge),
      file_(bridge, path),
      resuming_(resuming),
      checked_(schema().variables().size()) {
  if (resuming || is_sealed(schema())) check_sealed_header(schema(), path);
}

void RestartInput::check_read(int id, std::uint64_t checksum) {
  if (is_sealed(schema())) check_checksum(schema().variables()[id], checksum, path());
  checked_[id] = true;
}

void RestartInput::read(std::span<const Binding> bindings) {
  const auto checksums = file_.read(bindings);
  for (const Binding& binding : bindings) {
    const int id = schema().variable_id(binding.variable);
    check_read(id, checksums[id]);
  }
}

// States may share a former name, and each pass sums one checksum of a variable.
void RestartInput::read_in_passes(std::vector<Binding> bindings) {
  std::vector<std::vector<Binding>> passes;
  std::map<std::string, std::size_t> uses;
  for (Binding& binding : bindings) {
    const std::size_t pass = uses[binding.variable]++;
    if (pass == passes.size()) passes.emplace_back();
    passes[pass].push_back(std::move(binding));
  }
  for (const auto& pass : passes) read(pass);
}

void RestartInput::verify_the_rest() {
  std::vector<int> rest;
  for (int id = 0; id < std::ssize(checked_); ++id) {
    if (!checked_[id]) rest.push_back(id);
  }
  if (rest.empty() || !is_sealed(schema())) return;
  const auto checksums = file_.checksums(rest);
  for (const int id : rest) check_read(id, checksums[id]);
}

bool RestartInput::check_subgrid(const Hierarchy& hierarchy) {
  const SubgridMatch match = compare_subgrid(
      schema(), path(), hierarchy, [&](std::span<const Binding> bindings) { read(bindings); });
  bridge_.comm().agree(match.difference);
  return match.is_described;
}

Binding RestartInput::bind(DistributionPtr where, const State& state,
                           const Variable& variable) const {
  return bind_state(schema(), path(), std::move(where), state, variable, resuming_);
}

const Variable* RestartInput::variable_of(std::string_view name,
                                          std::span<const std::string> former_names) const {
  return find_state(schema(), name, former_names);
}

std::vector<const State*> RestartInput::restore(const Hierarchy& hierarchy,
                                                std::span<const State> states) {
  std::vector<const State*> absent;
  std::vector<Binding> bindings;
  for (const State& state : states) {
    if (const Variable* variable = variable_of(state)) {
      bindings.push_back(bind(distribution_of(state, hierarchy), state, *variable));
    } else {
      absent.push_back(&state);
    }
  }
  read_in_passes(std::move(bindings));
  return absent;
}

bool RestartInput::has_at_hand(const Variable* variable) const {
  return variable == nullptr || ahead_.holds(variable->name);
}

bool RestartInput::restore_and_read_ahead(const Hierarchy& hierarchy, const State& state) {
  const Variable* variable = variable_of(state);
  if (variable == nullptr) return false;
  const Binding asked = bind(distribution_of(state, hierarchy), state, *variable);
  if (ahead_.holds(variable->name)) {
    ahead_.deliver(asked);
    return true;
  }
  std::vector<Binding> bindings;
  const auto error = attempt([&] {
    bridge_.comm().together([&] {
      auto places = item_places_;
      for (const Level level : subgrid_levels) {
        if (hierarchy.has(level))
          places[std::string(format_word(level))] = hierarchy.all[level]->where;
      }
      bindings = ahead_.refill(schema(), schema().variable_id(variable->name), checked_, places,
                               bridge_.comm().size());
      bindings.push_back(asked);
    });
    read(bindings);
  });
  if (!error) return true;
  ahead_.clear();
  throw Error(*error);
}

bool RestartInput::restore_counts(const Hierarchy& hierarchy, const std::string& items, Level level,
                                  const Array& counts) {
  const State state{
      {.name = counts_name(items), .level = level, .type = stored_type(counts.type())}, counts};
  if (!restore(hierarchy, {&state, 1}).empty()) return false;
  place_items(hierarchy, items, level, counts);
  return true;
}

std::vector<std::int64_t> RestartInput::place_items(const Hierarchy& hierarchy,
                                                    const std::string& items, Level level,
                                                    const Array& counts) {
  auto values = to_vector<std::int64_t>(counts);
  bridge_.comm().together([&] { total_items(items, values); });
  ahead_.clear();
  item_places_[items] = distribute_items(bridge_.comm(), *hierarchy.all[level]->where, values);
  return values;
}

DistributionPtr RestartInput::item_places(const std::string& items) const {
  const auto found = item_places_.find(items);
  if (found == item_places_.end()) {
    fail(ErrorKind::usage, "the counts of '{}' are not known; call get_counts before get_items",
         items);
  }
  return found->second;
}

}  // namespace landio
