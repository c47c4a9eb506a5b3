#pragma once

#include <map>
#include <string>

#include "decomp/weights.hpp"
#include "restart/interpolate/donors.hpp"

namespace landio {

/// Collective. Chooses every point's donor by the rule in docs/interpolation.md, and logs how they
/// fared. Gives them by the dimension of each level whose coordinates the file has.
std::map<std::string, Donors> find_donors(const Communicator& comm, RestartInput& input,
                                          const Hierarchy& hierarchy, const Weights& weights,
                                          const LogSink& log);

}  // namespace landio
