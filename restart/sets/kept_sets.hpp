#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "model/model.hpp"
#include "restart/read/start_point.hpp"

namespace landio {

/// Which of a run's sets `restart_keep` lets stay. Serial.
class KeptSets {
 public:
  /// Both are borrowed. Sets that are not later than the run's first step are an earlier run's.
  KeptSets(const Model& model, const StartPoint& start) : model_(model), start_(start) {}

  /// After the commit of the set of `now`, in which the variables `not_finite` hold NaN or Inf.
  /// Removes what is older than the run's newest sets, but for the last one with some state and
  /// the last one in which it is finite. Returns the files removed.
  std::vector<std::string> prune(const Date& now, std::set<std::string> not_finite);

 private:
  std::vector<CaseFile> find_surplus(const Date& now);
  [[nodiscard]] bool is_own_and_complete(const std::string& restart) const;

  const Model& model_;
  const StartPoint& start_;
  const Settings& settings_ = model_.settings;
  CaseFiles files_{settings_};
  std::map<std::string, bool> counts_;  ///< By path, so that a job opens a kept set only once.
};

}  // namespace landio
