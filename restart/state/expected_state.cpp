#include "restart/state/expected_state.hpp"

#include "core/errors.hpp"
#include "core/text.hpp"
#include "restart/sets/restart_set.hpp"

namespace landio {

void ExpectedState::resume(const Schema& head, std::int64_t nstep) {
  saved_ = host_state_of(head);
  resumed_step_ = nstep;
}

void ExpectedState::note_got(const State& state) {
  const std::string& name = state.info.name;
  if (!is_host_state(name) || !state.counted.empty()) return;
  used_.insert(name);
  for (const auto& former : state.former_names) {
    if (!used_.contains(former) && saved_.erase(former) > 0) saved_.insert(name);
  }
}

void ExpectedState::note_committed(std::span<const State> states) {
  saved_.clear();
  for (const State& state : states) saved_.insert(state.info.name);
  used_ = saved_;
  resumed_step_.reset();
}

void ExpectedState::check(std::span<const State> states, const HostState& host, std::int64_t nstep,
                          bool is_set, const LogSink& log) const {
  std::set<std::string> absent = saved_;
  absent.insert(used_.begin(), used_.end());
  // A newer host may read state under one name and save it under another.
  bool host_changed = false;
  for (const State& state : states) {
    const std::string& name = state.info.name;
    host_changed = host_changed || (resumed_step_ && is_host_state(name) && !saved_.contains(name));
    absent.erase(name);
    for (const auto& former : state.former_names) absent.erase(former);
  }
  std::erase_if(absent,
                [&](const std::string& name) { return host.mark(name, "dropped") != nullptr; });
  if (absent.empty()) return;

  const std::string text = fmt::format(
      "the restart of step {} lacks {}, which an earlier one had; put before every restart, also "
      "one at close, or give the state up with set_attribute(\"{}:dropped\", 1)",
      nstep, first_few({absent.begin(), absent.end()}), *absent.begin());
  for (const auto& name : absent) {
    const bool is_needed = used_.contains(name) && !host_changed;
    const bool replaces_its_set = resumed_step_ == nstep;
    if (is_set && saved_.contains(name) && (is_needed || replaces_its_set))
      throw Error(ErrorKind::usage, text);
  }
  log(Severity::warning, text);
}

}  // namespace landio
