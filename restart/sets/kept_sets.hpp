#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "model/case_files.hpp"

namespace landio {

/// Which of a run's sets `restart_keep` lets stay. Serial.
class KeptSets {
 public:
  /// Sets that are not later than `begin` are an earlier run's, and so is the file named `origin`.
  KeptSets(const Settings& settings, const Date& begin, std::string origin)
      : settings_(settings), files_(settings), begin_(begin), origin_(std::move(origin)) {}

  /// After the commit of the set of `now`, in which the variables `not_finite` hold NaN or Inf.
  /// Removes what is older than the run's newest sets, but for the last one with some state and
  /// the last one in which it is finite. Returns the files removed.
  std::vector<std::string> prune(const Date& now, std::set<std::string> not_finite);

 private:
  std::vector<CaseFile> find_surplus(const Date& now);
  [[nodiscard]] bool is_own_and_complete(const std::string& restart) const;

  const Settings& settings_;
  CaseFiles files_;
  Date begin_;
  std::string origin_;
  std::map<std::string, bool> counts_;  ///< By path, so that a job opens a kept set only once.
};

}  // namespace landio
