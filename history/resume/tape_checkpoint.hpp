#pragma once

#include "history/files/tape_layout.hpp"
#include "model/tape_files.hpp"

// A tape's `.rhN.` file.
namespace landio {

struct TapeProgress {
  std::int64_t interval_begin = 0;  ///< The step after which the current interval began.
  std::optional<OpenHistory> open{};
  bool has_files = false;
  LastSamples last_samples{};
};

/// The file as of step `nstep`. It holds the raw sums unless the interval has just ended.
/// Needs no MPI. The arguments must outlive the result.
Dataset describe_tape_checkpoint(const TapeLayout& layout, const TapeSums& sums,
                                 const TapeProgress& progress, std::int64_t nstep);

/// Adds an error for each setting or field that differs from those that `saved` was written with.
/// Other fields are only a warning if the tape has neither sums nor a part-filled file at `nstep`.
void compare_tape(const TapeLayout& layout, const Schema& saved, std::int64_t nstep,
                  Findings& findings);

/// Collective. Fills `sums`, for a tape that compare_tape() has passed.
TapeProgress restore_tape(const SavedTape& input, const TapeLayout& layout, TapeSums& sums,
                          std::int64_t nstep);

}  // namespace landio
