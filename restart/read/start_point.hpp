#pragma once

#include <functional>
#include <optional>
#include <string>

#include "config/settings.hpp"
#include "decomp/communicator.hpp"
#include "restart/sets/restart_set.hpp"
#include "restart/state/stored_clock.hpp"

// Where a run starts from, by ELM's rules for each start type.
namespace landio {

struct StartPoint {
  std::string restart;           ///< Empty for a cold start.
  std::optional<Moment> moment;  ///< For continue and branch.
  /// The name of the `finidat` or `nrevsn` that the run's first job started from, if any.
  std::string origin{};
  std::int64_t first_step = 0;  ///< At which the run's first job began.
  bool takes_over = false;      ///< A continue run from a set that ELM itself wrote.
};

inline bool continues(const Settings& settings) {
  return settings.start_type == StartType::continue_run;
}

/// Finds the restart that the settings name, and checks its case name and clock. The first is
/// serial, and the second collective.
StartPoint find_start_point(const Settings& settings);
StartPoint find_start_point(const Communicator& comm, const Settings& settings);

/// Whether that `.r.` file is the `finidat` or `nrevsn` of the run's first job.
bool is_origin(const Settings& settings, const StartPoint& start, const std::string& restart);
/// Throws a config error unless a run with that clock can go on from `start.moment`.
void check_same_clock(const StartPoint& start, const Clock& own);

/// Runs `read`, which reads the set of a continue run. If a file of the set turns out missing or
/// damaged, the error also lists the complete sets. With `comm`, it and `read` are collective.
void with_advice_on_sets(const Settings& settings, const std::string& restart,
                         const std::function<void()>& read, const Communicator* comm = nullptr);

}  // namespace landio
