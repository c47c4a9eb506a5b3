#pragma once

#include <optional>
#include <set>
#include <span>
#include <string>

#include "restart/state/state.hpp"

namespace landio {

/// The state that the next restart should hold, so that a forgotten put is found before anything
/// is written. Never communicates.
class ExpectedState {
 public:
  /// For a continue run, with the head of its set.
  void resume(const Schema& head, std::int64_t nstep);
  /// What was saved under a former name is from then on expected under the new one.
  void note_got(const State& state);
  void note_committed(std::span<const State> states);

  /// Throws a usage error if a set lacks what the last one had and the host still uses. Logs a
  /// warning of anything else that is lacking, unless the host has marked it as dropped.
  void check(std::span<const State> states, const HostState& host, std::int64_t nstep, bool is_set,
             const LogSink& log) const;

 private:
  std::set<std::string> saved_;               ///< What the last set holds.
  std::set<std::string> used_;                ///< What the host got, or gave to the last set.
  std::optional<std::int64_t> resumed_step_;  ///< While the last set is an earlier job's.
};

}  // namespace landio
