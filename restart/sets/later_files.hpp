#pragma once

#include <functional>
#include <string>
#include <vector>

#include "restart/read/start_point.hpp"

namespace landio {

/// What a case has in its folder from after the moment at which a job starts. The job clears it
/// away, so that the folder reads as one run.
struct LaterFiles {
  enum class Fate { removed, set_aside, waiting };
  Fate fate = Fate::set_aside;
  std::vector<CaseFile> whole{};
  /// History files that begin earlier, each with the records that it has until then.
  std::vector<OpenHistory> overlapping{};
  /// Those, and the last file of every other series.
  std::vector<std::string> last_begun{};
};

/// Serial. Throws a config error if there are any, and a startup or branch may not clear them away.
/// `dated_now` are the files that the job will write without a later date, and `has_series` says
/// whether it names the files of a split tape like that one.
LaterFiles find_later_files(const Settings& settings, const StartPoint& start, const Date& now,
                            const std::vector<std::string>& dated_now,
                            const std::function<bool(const CaseFile&)>& has_series);

/// Whether that `.r.` file is the `finidat` or `nrevsn` of the run's first job.
bool is_origin(const std::string& restart, const StartPoint& start);

}  // namespace landio
