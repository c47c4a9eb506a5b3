#include "bench/contest.hpp"

#include <algorithm>
#include <limits>

#include "bench/floors.hpp"
#include "core/errors.hpp"

namespace landio::bench {
namespace {

// A setting must win by more than noise to displace the default.
constexpr double winning_ratio = 0.95;

struct Runner {
  std::string name;
  std::unique_ptr<Contender> contender;
  Report details;
  std::vector<double> seconds;
};

double trial_seconds(const Bench& bench, const Entry& entry, const Choice& choice) {
  const std::unique_ptr<Contender> contender = entry.make(choice, Size::trial);
  double best = std::numeric_limits<double>::infinity();
  // The first run is cold, and any other may be disturbed.
  for (int run = 0; run < 4; ++run) {
    best = std::min(best, bench.largest(contender->run()));
    contender->clean();
  }
  return best;
}

// Turns one knob at a time, and keeps each gain.
Choice best_choice(const Bench& bench, const Entry& entry, Report& details) {
  Choice best;
  for (const Knob& knob : entry.knobs) best[knob.name] = knob.values.front();
  if (entry.knobs.empty()) return best;

  Report& trials = details.section("trial_seconds");
  double best_seconds = trial_seconds(bench, entry, best);
  trials.set_number("defaults", best_seconds);
  for (const Knob& knob : entry.knobs) {
    for (std::size_t i = 1; i < knob.values.size(); ++i) {
      Choice choice = best;
      choice[knob.name] = knob.values[i];
      const double seconds = trial_seconds(bench, entry, choice);
      trials.set_number(knob.name + "=" + knob.values[i], seconds);
      if (seconds < winning_ratio * best_seconds) {
        best = choice;
        best_seconds = seconds;
      }
    }
  }
  for (const auto& [name, value] : best) details.section("settings").set_text(name, value);
  return best;
}

void check_result(Runner& runner) {
  try {
    runner.contender->check(runner.details);
  } catch (const Error& error) {
    fail(error.kind(), "the result of '{}' is wrong: {}", runner.name, error.what());
  }
  runner.details.set_true("checked");
}

}  // namespace

void compete(const Bench& bench, const std::vector<Entry>& entries, Report& report,
             std::int64_t warm_bytes) {
  std::vector<Runner> runners;
  runners.reserve(entries.size());
  for (const Entry& entry : entries) {
    if (!bench.wants(entry.name)) continue;
    Runner& runner = runners.emplace_back();
    runner.name = entry.name;
    runner.details.set_number("min", 0);
    runner.details.set_number("max", 0);
    runner.contender = entry.make(best_choice(bench, entry, runner.details), Size::full);
  }

  for (int round = 1; round <= bench.options().repeats; ++round) {
    for (Runner& runner : runners) {
      if (warm_bytes > 0) warm_free_pages(bench, warm_bytes);
      runner.seconds.push_back(bench.largest(runner.contender->run()));
      if (round == bench.options().repeats) check_result(runner);
      runner.contender->clean();
    }
  }

  for (Runner& runner : runners) {
    std::vector<double>& seconds = runner.seconds;
    std::ranges::sort(seconds);
    report.set_number(runner.name,
                      (seconds[(seconds.size() - 1) / 2] + seconds[seconds.size() / 2]) / 2);
    runner.details.set_number("min", seconds.front());
    runner.details.set_number("max", seconds.back());
  }
  for (const Runner& runner : runners) {
    report.section("details").set_section(runner.name, runner.details);
  }
}

}  // namespace landio::bench
