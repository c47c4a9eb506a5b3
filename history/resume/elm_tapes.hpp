#pragma once

#include <deque>
#include <string>

#include "history/tape.hpp"

namespace landio {

/// Serial. Each tape's latest file, by name, with its records, or with 0 if it is full.
/// Throws a config error if an interval is unfinished, since landio does not read ELM's sums.
std::vector<OpenHistory> read_elm_tapes(const std::string& restart);
/// Whether the tape's next record goes into such a file.
bool adds_to_elm_file(const TapeSettings& tape, std::int64_t records);

/// Collective. Takes the tapes' progress from the `.rhN.` files that ELM's own restart names.
void take_over_tapes(const HistoryContext& context, const std::string& restart,
                     std::deque<Tape>& tapes, std::int64_t nstep);

}  // namespace landio
