#pragma once

#include <functional>
#include <map>

#include "history/tape.hpp"
#include "restart/sets/later_files.hpp"
#include "tools/words.hpp"

// What the next job finds and does, for `landio check` and `landio info`. Nothing here writes.
namespace landio {

/// A tape as the set of a continue run has it.
struct FoundTape {
  TapeProgress progress;
  std::string path{};  ///< Of its `.rhN.` file. This and the header are empty if ELM wrote the set.
  Schema header{};
};
using FoundTapes = std::map<int, FoundTape>;

/// By number. Throws if one of the set's `.rhN.` files is missing or has a damaged header.
FoundTapes tapes_of_set(const Settings& settings, const StartPoint& start);

/// Such as "2000-01-21 00:00:00, step 960 (noleap calendar, dt 1800 s)".
std::string describe_moment(const Moment& moment);
std::string describe_progress(const TapeProgress& progress, const Moment& moment);
/// Where a job starts from, and what it does to files.
Lines describe_start(const Settings& settings, const StartPoint& start, const FoundTapes& tapes,
                     const LaterFiles& later);

/// A running job may remove a set while `look` reads it. So if that returns false and the pointer
/// has moved meanwhile, it is called again.
void despite_running_job(const Settings& settings, const std::function<bool()>& look);

}  // namespace landio
