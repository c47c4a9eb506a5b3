#pragma once

#include <functional>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "bench/bench.hpp"
#include "bench/report.hpp"

namespace landio::bench {

/// One way of doing a job. Every method is collective.
class Contender {
 public:
  Contender() = default;
  Contender(const Contender&) = delete;
  Contender& operator=(const Contender&) = delete;
  virtual ~Contender() = default;

  /// Does the job once, and returns the seconds that count on this rank.
  virtual double run() = 0;
  /// Throws if the last run's result is wrong. May add figures about that result to `details`.
  virtual void check(Report& details) = 0;
  /// Removes the last run's files, before the kernel spends another's time on them.
  virtual void clean() {}
};

/// A setting and the values worth trying, the default first.
struct Knob {
  std::string name;
  std::vector<std::string> values;
};

/// A value for each knob.
using Choice = std::map<std::string, std::string>;

/// Settings are tried on a smaller job of the same kind.
enum class Size { trial, full };

struct Entry {
  std::string name;
  std::function<std::unique_ptr<Contender>(const Choice&, Size)> make;
  std::vector<Knob> knobs{};
};

/// Finds the best settings of each entry that the user wants, runs the entries in turn, checks
/// their last results, and reports the median seconds of the slowest rank under their names.
/// Before each run, `warm_bytes` are written and removed: a virtual machine hands idle memory back
/// to its host, and whoever needs it next would pay for that.
void compete(const Bench& bench, const std::vector<Entry>& entries, Report& report,
             std::int64_t warm_bytes = 0);

}  // namespace landio::bench
