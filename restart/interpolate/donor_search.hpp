#pragma once

#include <optional>
#include <vector>

#include "decomp/weights.hpp"
#include "restart/read/restart_input.hpp"

namespace landio {

/// The outcome of the search on one level.
struct LevelDonors {
  std::vector<std::int64_t> positions;  ///< In the file, by point; -1 for none.
  bool are_own = false;                 ///< Whether every point of every rank is its own donor.
};

/// Collective. Chooses every point's donor by the rule in docs/interpolation.md, and logs how they
/// fared. A level has no outcome if the file lacks it, or its coordinates.
PerLevel<std::optional<LevelDonors>> find_donors(const Communicator& comm, RestartInput& input,
                                                 const Hierarchy& hierarchy, const Weights& weights,
                                                 const LogSink& log);

}  // namespace landio
