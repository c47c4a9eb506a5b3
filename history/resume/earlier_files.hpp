#pragma once

#include <deque>
#include <string>
#include <vector>

#include "history/tape.hpp"
#include "model/case_files.hpp"

namespace landio {

/// The history files that a continue run finds, which earlier jobs may have taken past its
/// restart. All serial, on rank 0.
class EarlierFiles {
 public:
  /// Notes the part-filled file of a tape that this run lacks.
  void drop(const OpenHistory& open) { dropped_.push_back(open); }
  /// Lists the files, cuts the part-filled ones back to `now`, and warns of later ones.
  void cut_back_to(const Date& now, const HistoryContext& context, const std::deque<Tape>& tapes);
  /// After that, the tape's finished files that are not yet compressed.
  [[nodiscard]] std::vector<std::string> uncompressed(const Tape& tape) const;
  /// Removes the tape's files from after the restart that the run has reached, but for `current`.
  void remove_reached(int tape, const Date& now, const std::vector<std::string>& current);

 private:
  std::vector<OpenHistory> dropped_;
  std::vector<CaseFile> before_;  ///< The restart.
  std::vector<CaseFile> after_;
};

}  // namespace landio
