#pragma once

#include "core/findings.hpp"
#include "history/plan/footprint.hpp"

namespace landio {

/// Collective. The cells of the tape's region or sites. Throws if the site list is unreadable or
/// the region empty. Sites far from land are a warning.
Coverage find_cells(const Communicator& comm, const Hierarchy& hierarchy,
                    const TapeSettings& settings, Findings& findings);

}  // namespace landio
