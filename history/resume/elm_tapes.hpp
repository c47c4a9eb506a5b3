#pragma once

#include <deque>
#include <string>

#include "history/tape.hpp"

namespace landio {

/// Collective. Takes the tapes' progress from the `.rhN.` files that ELM's own restart names.
/// Throws a config error if an interval is unfinished, since landio does not read ELM's sums.
void take_over_tapes(const HistoryContext& context, const std::string& restart,
                     std::deque<Tape>& tapes, std::int64_t nstep);

}  // namespace landio
