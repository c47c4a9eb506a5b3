#pragma once

#include <optional>
#include <vector>

#include "history/context.hpp"
#include "history/derive/deriver.hpp"
#include "history/files/frame.hpp"
#include "history/reduce/accumulator.hpp"
#include "history/reduce/totals.hpp"
#include "history/sample/sampler.hpp"
#include "model/tape_files.hpp"

namespace landio {

/// A tape while it runs: it wires the stages between the sampler and a frame. All local.
class Tape {
 public:
  /// Its first interval begins after `nstep`.
  Tape(const HistoryContext& context, const TapePlan& its_plan, Sampler& sampler,
       std::int64_t nstep);

  /// Gets ready for a step, which may yet be refused. Returns whether its receivers now listen
  /// otherwise than before.
  bool prepare(std::int64_t nstep);
  /// Before the sampler's pass, and after it.
  void begin_step(std::int64_t nstep);
  void derive();
  /// At the end of an interval, once any totals are settled.
  Frame take_frame(std::int64_t nstep);

  const TapePlan& plan;
  Accumulator accumulator;
  Days days;
  std::optional<Totals> totals;
  TapeProgress progress;
  TapeSums spare;  ///< The last frame's sums, to be used again.

 private:
  [[nodiscard]] bool opens(std::int64_t nstep) const {
    return nstep == 0 || progress.interval_begin == nstep - 1;
  }
  [[nodiscard]] TapeSums sample_constants() const;

  HistoryContext context_;
  std::map<const Space*, Deriver> derivers_;
  std::optional<std::array<bool, 3>> phase_;  ///< All that decides who listens.
};

}  // namespace landio
