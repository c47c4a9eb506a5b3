#pragma once

#include <functional>
#include <optional>

#include "decomp/weights.hpp"
#include "history/plan/tape_plan.hpp"
#include "history/reduce/sums.hpp"

namespace landio {

/// One record. It owns its values, so the host may go on while it is written.
struct Frame {
  Interval interval{};
  std::vector<std::string> paths{};  ///< One for each series.
  std::int64_t index = 0;            ///< Within the file.
  bool fills_file = false;
  bool first_file = true;  ///< Of the tape, over all jobs of the run.
  TapeSums sums{};
  TapeSums constants{};              ///< For a file's first record.
  std::optional<Weights> weights{};  ///< For a vector tape. They replace any in the file.
};

/// Is told the index of a product, and the point of a NaN or Inf in it.
using OnNonfinite = std::function<void(std::size_t, LocalIndex)>;

/// What a frame puts into its file: for the first, everything. Values are finished as the writer
/// asks for them, from whatever `frame` then holds. Needs no MPI.
Dataset describe_frame(const TapePlan& plan, const Frame& frame, std::int64_t wall_clock,
                       const OnNonfinite& on_nonfinite);

/// Whether the variable is an unasked weight that a part-filled file was begun without.
bool goes_without(const TapePlan& plan, const Schema& file, const std::string& variable);

/// For each series of a split tape, the variables of a first record that its file gets.
std::vector<std::vector<int>> variables_by_series(const TapePlan& plan, const Schema& all);

}  // namespace landio
