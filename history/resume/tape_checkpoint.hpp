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
void compare_tape(const TapePlan& plan, const Schema& saved, std::int64_t nstep, bool knows_fields,
                  Findings& findings);

/// For people: a line for each setting that the file records, and then for each field.
std::vector<std::string> describe_saved_tape(const Schema& saved);

/// For a tape that compare_tape() has passed. Takes up its progress, and returns what fills its
/// sums from the file at `path`.
std::vector<Binding> restore_tape(Tape& tape, const Schema& header, const std::string& path,
                                  std::int64_t nstep);

}  // namespace landio
