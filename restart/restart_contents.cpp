#include "restart/restart_contents.hpp"

#include "core/errors.hpp"
#include "core/files.hpp"
#include "restart/stored_clock.hpp"
#include "restart/subgrid_variables.hpp"

namespace landio {
namespace {

// add_file_names() runs only at a commit, which would be late to find a clash.
// The subgrid's structure is compared with the model's at each start, so it must be landio's.
void check_not_own(const Hierarchy& hierarchy, const std::string& name) {
  if (name == "locfnh" || name == "locfnhr" || name == "ntapes" || name == "max_chars" ||
      is_clock_variable(name) || is_subgrid_structure(hierarchy, name)) {
    fail(ErrorKind::usage, "restart files use the name '{}' themselves; choose another", name);
  }
}

}  // namespace

void add_file_names(Dataset& restart, const std::vector<TapeCheckpoint>& tapes,
                    const std::vector<SetMember>& members) {
  if (tapes.empty()) return;
  std::vector<std::string> history(tapes.back().tape);
  std::vector<std::string> buffers(tapes.back().tape);
  for (const auto& tape : tapes) history[tape.tape - 1] = base_name(tape.history_file);
  for (const auto& member : members) buffers[member.tape - 1] = base_name(member.path);
  constexpr std::int64_t max_chars = 256;
  const std::vector<std::string> dimensions{"ntapes", "max_chars"};
  restart.add_texts({"locfnh", ValueType::text, dimensions, described("history file name")},
                    history, max_chars);
  restart.add_texts(
      {"locfnhr", ValueType::text, dimensions, described("history restart file name")}, buffers,
      max_chars);
}

Dataset describe_restart(const Model& model, const Weights& weights, std::span<const State> states,
                         std::int64_t nstep) {
  const Hierarchy& hierarchy = model.hierarchy;
  Dataset dataset = start_dataset(model, hierarchy.all, "Land model restart");
  dataset.schema.attributes().set_text("case", model.settings.caseid);
  add_clock(dataset, {model.clock, nstep});
  for (const State& state : states) add_state(dataset, hierarchy, state);
  add_subgrid_structure(dataset, hierarchy, hierarchy.all, Naming::restart);
  add_subgrid_weights(dataset, hierarchy, hierarchy.all, weights, Naming::restart);
  for (const Dimension& dimension : dataset.schema.dimensions())
    check_not_own(hierarchy, dimension.name);
  for (const State& state : states) check_not_own(hierarchy, state.info.name);
  return dataset;
}

void check_can_hold(const Model& model, std::span<const State> states, const FieldInfo& added) {
  check_not_own(model.hierarchy, added.name);
  for (const State& state : states) {
    if (state.info.name != added.name) continue;
    fail(ErrorKind::usage, "'{}' is both declared with add_state and put; do only one", added.name);
  }
  Schema alone;
  alone.define(Variable{added.name, stored_type(added.type)});
  check_fits(alone, classic_version(model.settings.format));
}

}  // namespace landio
