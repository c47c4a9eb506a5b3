#pragma once

#include <vector>

#include "history/plan/tape_plan.hpp"

// The global attributes of a tape's files, and their headers before any is written.
namespace landio {

/// Adds landio's to the host's.
void add_global_attributes(Attributes& attributes, const TapePlan& plan, std::int64_t wall_clock);

/// All that the tape's first files hold, or later ones.
Schema header_of(const TapePlan& plan, bool first_file);
/// The same as the header of each series.
std::vector<Schema> headers_of(const TapePlan& plan, bool first_file);

}  // namespace landio
