#pragma once

#include "history/tape.hpp"

// A tape's `.rhN.` file.
namespace landio {

/// The file as of step `nstep`. It holds the raw sums unless the interval has just ended.
/// Needs no MPI. The result is a view of the accumulator.
TapeCheckpoint describe_tape_checkpoint(const TapePlan& plan, const Accumulator& accumulator,
                                        const Days& days, const TapeProgress& progress,
                                        std::int64_t nstep);

/// Adds an error for each setting or field that differs from those that `saved` was written with.
/// Other fields are only a warning if the tape has neither sums nor a part-filled file at `nstep`.
void compare_tape(const TapePlan& plan, const Schema& saved, std::int64_t nstep,
                  Findings& findings);

/// The part of that which needs no catalogue.
void compare_tape_settings(const TapePlan& plan, const Schema& saved, bool knows_type_codes,
                           Findings& findings);

/// For people: a line for each setting that the file records, and then for each field.
std::vector<std::string> describe_saved_tape(const Schema& saved);
/// Where the tape stood. Its history files are in `directory`.
TapeProgress progress_in(const Schema& saved, const std::string& directory);

/// Collective. For a tape that compare_tape() has passed.
void restore_tape(Tape& tape, const SavedTape& saved, std::int64_t nstep);

}  // namespace landio
