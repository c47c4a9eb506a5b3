#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "landio/clock.hpp"
#include "tools/checked_run.hpp"

namespace landio {

struct PlanOptions {
  RunOptions run;
  std::string domain;
  Clock clock;
  int years = 1;
  int days = 0;  ///< If above 0, in place of `years`.
  int ranks = 1;
  bool json = false;
};

struct PlannedFile {
  std::string path;
  std::int64_t bytes = 0;
};

struct TapeForecast {
  const TapePlan* plan;
  std::int64_t records = 0;
  std::vector<PlannedFile> files;
  double buffer_bytes = 0;  ///< On the rank with the most cells.
};

struct Forecast {
  Date start;
  Date end;
  std::int64_t steps = 0;
  std::int64_t land_cells = 0;
  int ranks = 1;
  std::vector<TapeForecast> tapes;
  std::int64_t restart_sets_written = 0;
  std::int64_t restart_sets_kept = 0;
  std::vector<PlannedFile> restart_files;  ///< Of the kept sets; in each, the `.r.` file is first.
  std::vector<PlannedFile> interpolated;   ///< `finidat_interp_dest`, if it is written.
  double writer_buffer_bytes = 0;
  std::vector<std::string> notes;  ///< What was assumed.
};

/// Prints the findings and, unless there are errors, the tape. Returns the exit status.
int plan_run(const PlanOptions& options);

}  // namespace landio
