#pragma once

#include "history/plan/tape_plan.hpp"

namespace landio {

/// Serial. For each tape of a set that ELM or CTSM itself wrote at `nstep`, a header that tells
/// where the tape stands, as that of landio's `.rhN.` file would. Throws a config error if an
/// interval is unfinished, since landio does not read their sums.
std::map<TapeName, Schema> read_models_tapes(const std::string& restart, std::int64_t nstep,
                                             const TapePlans& plans);

}  // namespace landio
