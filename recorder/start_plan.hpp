#pragma once

#include <map>
#include <vector>

#include "history/plan/tape_plan.hpp"
#include "restart/sets/locked_case.hpp"

namespace landio {

/// What a job does with its folder and its tapes as it starts. A job carries it out, and
/// `landio check` and `landio info` print it.
struct StartPlan {
  StartPoint from;
  Date now;
  FoundFiles found{};
  /// The tapes that a continue run takes up. Those of a model's own set have no path.
  std::map<TapeName, SetMember> tapes{};
  std::vector<TapeName> new_tapes{};  ///< Its others.
};

/// How much the tapes' plans tell of the job. Each also has all before it.
enum class Known { nothing, settings, fields, grid, everything };

/// For a job that starts at `moment`. Serial, and changes nothing. What the configuration changes
/// in a saved tape goes to `findings`. All else that stands in the way is thrown.
StartPlan plan_start(const Settings& settings, const StartPoint& from, const Moment& moment,
                     const TapePlans& plans, Known known, Findings& findings);

}  // namespace landio
