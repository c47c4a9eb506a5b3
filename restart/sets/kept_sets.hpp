#pragma once

#include <map>
#include <string>
#include <vector>

#include "decomp/communicator.hpp"
#include "model/case_files.hpp"

namespace landio {

/// Which of a case's sets `restart_keep` lets stay. A set is abandoned if a job of the run began
/// before it, so that it belongs to another course of the case.
class KeptSets {
 public:
  KeptSets(const Communicator& comm, const Settings& settings)
      : comm_(comm), settings_(settings), files_(settings) {}

  /// Collective. `inherited` is, on rank 0, what abandoned_before() gave for the set being resumed.
  void find_abandoned(const Date& now, const std::string& inherited);
  /// For the set of `now` to hand on. Later ones need no list.
  [[nodiscard]] std::string abandoned_before(const Date& now) const;
  void note_committed(const Date& now);
  /// Collective. Removes what is older than the run's newest sets, but for the file named `origin`
  /// and the last set with some state. Returns the files removed.
  std::vector<std::string> prune(const Date& now, const std::string& origin);

 private:
  /// These are serial.
  std::vector<CaseFile> find_surplus(const Date& now, const std::string& origin);
  [[nodiscard]] bool is_own_and_complete(const std::string& restart) const;

  const Communicator& comm_;
  const Settings& settings_;
  CaseFiles files_;
  std::vector<Date> abandoned_;
  std::map<std::string, bool> counts_;  ///< By path, so that a job opens a kept set only once.
};

}  // namespace landio
