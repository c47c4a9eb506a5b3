#include "restart/read/suitability.hpp"

#include <algorithm>

#include "core/errors.hpp"
#include "core/text.hpp"
#include "model/meaning.hpp"
#include "restart/read/start_point.hpp"
#include "restart/seal/seal.hpp"

namespace landio {

Suitability::Suitability(const Schema& schema, std::string path, const Settings& settings,
                         const ReadBindings& read)
    : schema_(schema), path_(std::move(path)), settings_(settings) {
  check_is_restart(schema, path_);
  if (!settings.use_init_interp && !settings.conventions.layers_by_position)
    axes_ = StoredAxes(schema, read);
}

const Variable* Suitability::note_wanted(const State& state) {
  const Variable* variable = find_state(schema_, state.info.name, state.former_names);
  if (variable == nullptr) {
    if (is_host_state(state.info.name)) lacking_.push_back(state.info.name);
    return nullptr;
  }
  has_found_state_ = has_found_state_ || is_host_state(state.info.name);
  const auto stored = axes_in_file(state, *variable);
  for (std::size_t a = 0; a < stored.size() && stored.size() == state.info.axes.size(); ++a) {
    const std::string& own = state.info.axes[a];
    if (axes_.find(stored[a]) == nullptr) continue;
    copied_along_.try_emplace({stored[a], own.empty() ? stored[a] : own}, state.info.name);
  }
  return variable;
}

// A host may get state before it describes its axes, so all pairs are looked at again.
void Suitability::check_layers(std::span<const AxisInfo> own_axes) const {
  for (const auto& [names, state] : copied_along_) {
    const auto own = std::ranges::find(own_axes, names.second, &AxisInfo::name);
    if (own == own_axes.end()) continue;
    const auto places = axes_.other_places(names.first, *own);
    if (!places) continue;
    fail(ErrorKind::config,
         "the layers of '{}' lie at {} in {}, and on this run's axis '{}' at {}; give the axis the "
         "restart's layers, or interpolate it in a startup run, as finidat with use_init_interp",
         state, places->first, path_, own->name, places->second);
  }
}

void Suitability::check(const Model& model, std::span<const State> states, Findings& findings) {
  const auto compare = [&](const std::vector<Fact>& facts, const Attributes& saved) {
    for (const Fact& fact : facts) {
      const auto change = change_in(fact, saved);
      if (!change) continue;
      if (continues(settings_)) {
        findings.error(path_, fmt::format("{}; a continue run cannot change that, so {}", *change,
                                          branch_remedy));
      } else {
        findings.warn(path_, *change + "; the numbers are taken as they are");
      }
    }
  };
  if (continues(settings_)) compare(facts_of_run(model), schema_.attributes());
  for (const State& state : states) {
    const Variable* variable = note_wanted(state);
    // Another model spells its units in its own way.
    if (variable == nullptr || !is_sealed(schema_) || state.info.units.empty()) continue;
    compare({{{"units", state.info.units}, fmt::format("the unit of state '{}'", state.info.name)}},
            variable->attributes);
  }
  findings.check("", [&] { check_layers(model.catalogue.axes); });
  // If all are optional, the host may yet get others.
  if (!std::ranges::all_of(states, &State::optional))
    findings.check("", [&] { check_holds_state(); });
}

void Suitability::check_wanted(const State& state, std::span<const AxisInfo> own_axes) {
  note_wanted(state);
  check_layers(own_axes);
}

// A continue run is refused for any state that it lacks and needs.
void Suitability::check_holds_state() const {
  if (has_found_state_ || lacking_.empty() || continues(settings_)) return;
  fail(ErrorKind::config,
       "{} holds none of this model's state, such as {}, so the run would start cold; use a "
       "restart of this model, give the state its former_names, or start up without finidat. If "
       "the host gets other state after start, declare these optional",
       path_, first_few(lacking_));
}

}  // namespace landio
