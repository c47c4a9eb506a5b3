#pragma once

#include <span>
#include <string>
#include <vector>

#include "decomp/weights.hpp"
#include "restart/sets/restart_set.hpp"
#include "restart/state/state.hpp"

namespace landio {

/// The `.r.` file, before its set's members are listed in it. Needs no MPI.
Dataset describe_restart(const Model& model, const Weights& weights, std::span<const State> states,
                         std::int64_t nstep, const HostState& host = {});
/// Writes the catalogue that `hist_fields_list_file` asks for, with `states` as its state. Serial.
void write_field_list(const Model& model, std::span<const State> states, const HostState& host);

/// Lists the rest of the set, also in ELM's tables, which archiving scripts read.
void add_members(Dataset& restart, const std::vector<TapeCheckpoint>& tapes,
                 const std::vector<SetMember>& members);

/// Whether restarts have this name without the host's doing.
bool is_landios_own(const Hierarchy& hierarchy, const std::string& name);
/// Throws unless a restart has room for `added` beside the declared `states`.
void check_can_hold(const Model& model, std::span<const State> states, const FieldInfo& added);

}  // namespace landio
