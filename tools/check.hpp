#pragma once

#include <optional>
#include <string>

#include "tools/checked_run.hpp"

namespace landio {

struct CheckOptions {
  RunOptions run;
  std::string domain;  ///< Empty for none.
  bool files = false;  ///< Whether to look at the restart and at earlier output.
  Clock clock;
  /// Which parts of the clock were given. The others are the restart's, or unknown.
  bool has_start = false;
  bool has_calendar = false;
  bool has_dt = false;
};

/// Prints the findings and, unless there are errors, what the run will do. Returns the exit status.
int check_config(const CheckOptions& options);

}  // namespace landio
