#pragma once

#include <map>
#include <span>
#include <string>
#include <vector>

#include "decomp/weights.hpp"
#include "restart/sets/restart_set.hpp"
#include "restart/state/state.hpp"

namespace landio {

/// What the host has said of restarts alone.
struct RestartExtras {
  std::vector<AxisInfo> axes;
  Attributes attributes;
  std::map<std::string, Attributes> attributes_of_variables;
  std::optional<double> missing_value{};  ///< The host's own, in fields too.
};

/// The `.r.` file, before its set's members are listed in it. Needs no MPI.
Dataset describe_restart(const Model& model, const Weights& weights, std::span<const State> states,
                         std::int64_t nstep, const RestartExtras& extras = {});

/// Lists the rest of the set, also in ELM's tables, which archiving scripts read.
void add_members(Dataset& restart, const std::vector<TapeCheckpoint>& tapes,
                 const std::vector<SetMember>& members);

/// Whether restarts have this name without the host's doing.
bool is_landios_own(const Hierarchy& hierarchy, const std::string& name);
/// Throws unless a restart has room for `added` beside the declared `states`.
void check_can_hold(const Model& model, std::span<const State> states, const FieldInfo& added);

}  // namespace landio
