#pragma once

#include <functional>

#include "recorder/start_plan.hpp"
#include "tools/words.hpp"

// What the next job does, in words, for `landio check` and `landio info`.
namespace landio {

/// Such as "2000-01-21 00:00:00, step 960 (noleap calendar, dt 1800 s)".
std::string describe_moment(const Moment& moment);
/// A line on where a tape of the set stands, whose history files are in `directory`.
std::string describe_progress(const SetMember& tape, const Moment& moment,
                              const std::string& directory);
Lines describe_start(const Settings& settings, const StartPlan& plan);

/// A running job may remove a set while `look` reads it. So if that returns false and the pointer
/// has moved meanwhile, it is called again.
void despite_running_job(const Settings& settings, const std::function<bool()>& look);

}  // namespace landio
