#include "recorder/run.hpp"

#include <algorithm>
#include <utility>

#include "core/calendar.hpp"
#include "core/errors.hpp"
#include "core/stopwatch.hpp"
#include "core/text.hpp"
#include "restart/state/field_list.hpp"

namespace landio {

Run::Run(const Services& services, const Settings& settings, const Clock& clock)
    : services_(services),
      model_{settings, clock, {}, {}, {}},
      checkpoints_(services.bridge, model_.settings, services.log) {}

RestartInput* Run::input() {
  if (has_stepped_) fail(ErrorKind::usage, "the restart is closed; call get before the first step");
  return input_ ? &*input_ : nullptr;
}

void Run::check_wanted(const State& state) {
  if (suitability_) suitability_->check_wanted(state, description_.catalogue.axes);
}

bool Run::get(const State& state) {
  bool found = false;
  const auto read = [&] {
    if (interpolation_) {
      found = interpolation_->get(state);
    } else if (reads_ahead_) {
      found = input_->restore_and_read_ahead(model_.hierarchy, state);
    } else {
      found = input_->restore(model_.hierarchy, {&state, 1}).empty();
    }
  };
  if (phase_ == Phase::running || input_->has_at_hand(input_->variable_of(state))) {
    read();
  } else {  // Damage shows here before start has checked the file.
    with_advice_on_sets(services_.comm, model_.settings, start_.restart, read);
  }
  if (found) expected_.note_got(state);
  return found;
}

bool Run::get_counts(const std::string& items, Level level, const Array& counts) {
  return interpolation_ ? interpolation_->get_counts(items, level, counts)
                        : input_->restore_counts(model_.hierarchy, items, level, counts);
}

void Run::put(State state) {
  if (stream_) return stream_->put(std::move(state));
  check_can_hold(model_, description_.states, state.info);
  puts_.put(std::move(state));
}

void Run::put_counts(const FieldInfo& stored, const std::string& items, const Array& counts) {
  if (stream_) {
    fail(ErrorKind::usage, "the counts of '{}' shape the file; put them before begin_restart",
         items);
  }
  if (phase_ != Phase::running) {
    fail(ErrorKind::usage, "the counts of '{}' were put before start; call start first", items);
  }
  check_can_hold(model_, description_.states, stored);
  puts_.put_counts(items, stored.level, counts);
}

bool Run::restart_due() const {
  const auto schedule = restart_schedule(model_, first_step_);
  return schedule && schedule->is_due(nstep_ + 1);
}

bool Run::owes_final_restart() const {
  return restarts_at_end(model_.settings) && last_restart_ != nstep_;
}

void Run::log_unsaved_steps() const {
  const bool has_restarts =
      model_.settings.restart.kind != RestartSchedule::Kind::none || last_restart_ > 0;
  if (!has_restarts || last_restart_ == nstep_ || restarts_at_end(model_.settings)) return;
  services_.log(
      Severity::note,
      fmt::format("no restart set saves the steps after step {}, up to step {}; {}", last_restart_,
                  nstep_,
                  advice(model_.settings, "see restart_at_end", "see REST_OPTION and REST_N")));
}

bool Run::prepare_step(std::int64_t n) {
  if (suitability_) suitability_->check_holds_state();
  if (n == 0 && nstep_ == 0) {
    if (!model_.settings.conventions.samples_step_zero || has_stepped_ || start_.moment)
      return false;
  } else if (n != nstep_ + 1) {
    fail(ErrorKind::usage,
         "step {} was given where step {} is next; count on from nstep() after start", n,
         nstep_ + 1);
  }
  if (!is_recordable(model_.clock, n)) {
    fail(ErrorKind::usage,
         "step {} is beyond what files can record; begin a startup run from a restart", n);
  }
  read_weights();
  history_->prepare(n);
  const auto writes = [&](const TapePlan& plan) { return plan.timetable.ends_record(n); };
  if (std::ranges::any_of(history_->plans(), writes)) checkpoints_.check_held();
  return true;
}

void Run::read_weights() {
  const Stopwatch watch(services_.bridge.meters.sample);
  weights_->refresh(model_.hierarchy);
  if (checked_weights_ != weights_->version) weights_->check(model_.hierarchy);
  checked_weights_ = weights_->version;
}

void Run::advance(std::int64_t n) {
  has_stepped_ = true;
  nstep_ = n;
  close_input();
  puts_.drop_written();
  for (const auto& path : history_->step(n)) remember(path);
}

void Run::close_history() {
  if (last_restart_ != nstep_) history_->log_unfinished(nstep_);
  services_.comm.on_root([&] { checkpoints_.check_held(); });
  history_->close();
  checkpoints_.release_written();
  close_input();
}

void Run::remember(const std::string& path) {
  if (known_files_.insert(path).second) files_.push_back(path);
}

Dataset Run::gather_restart(const std::optional<std::string>& path) {
  const Communicator& comm = services_.comm;
  auto summary = puts_.summary();
  summary.push_back(path ? "a restart to " + *path : "a restart set");
  comm.require_same(summary);
  const auto put = puts_.states(comm, model_.hierarchy);
  Dataset restart;
  comm.together([&] {
    if (suitability_) suitability_->check_holds_state();
    states_ = description_.states;
    states_.insert(states_.end(), put.begin(), put.end());
    expected_.check(states_, description_.restart_extras, nstep_, !path, services_.log);
    weights_->refresh(model_.hierarchy);
    restart = describe_restart(model_, *weights_, states_, nstep_, description_.restart_extras);
    stream_.emplace(states_, model_.hierarchy, comm.size());
  });
  return restart;
}

void Run::begin_restart() {
  Dataset restart = gather_restart(std::nullopt);
  checkpoints_.begin(date_at(model_.clock, nstep_), std::move(restart),
                     history_->checkpoint(nstep_), history_->unsynced());
}

void Run::write_portion() {
  services_.comm.require_same(stream_->names_in_portion());
  checkpoints_.write(stream_->portion());
  stream_->clear_portion();
}

void Run::commit_restart() {
  write_portion();
  stream_->check_complete();
  for (const auto& file : checkpoints_.commit()) remember(file);
  history_->note_committed();
  last_restart_ = nstep_;
  expected_.note_committed(states_);
  for (const auto& file : checkpoints_.prune()) {
    std::erase(files_, file);
  }
  note_restart_written();
}

void Run::write_restart_alone(const std::string& path) {
  if (phase_ != Phase::running) adopt_description();
  Dataset restart = gather_restart(path);
  stream_->check_complete();
  if (phase_ != Phase::running) {
    restore_state(states_);
    restart = describe_restart(model_, *weights_, states_, nstep_, description_.restart_extras);
  }
  checkpoints_.write_alone(path, std::move(restart));
  remember(path);
  note_restart_written();
}

void Run::abandon_restart() {
  stream_.reset();
  checkpoints_.abandon();
}

void Run::note_restart_written() {
  stream_.reset();
  const std::vector<State> states = std::exchange(states_, {});
  // What the host puts is not known at start-up.
  if (model_.settings.hist_fields_list_file && phase_ == Phase::running &&
      states.size() > description_.states.size()) {
    services_.comm.on_root(
        [&] { write_field_list(model_, states, description_.restart_extras.axes); });
  }
}

}  // namespace landio
