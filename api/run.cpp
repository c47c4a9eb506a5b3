#include "api/run.hpp"

#include <algorithm>

#include "core/calendar.hpp"
#include "core/errors.hpp"
#include "core/files.hpp"
#include "core/stopwatch.hpp"
#include "core/text.hpp"
#include "restart/field_list.hpp"

namespace landio {

Run::Run(const Services& services, const Settings& settings, Findings findings, const Clock& clock,
         Description description)
    : services_(services),
      description_(std::move(description)),
      model_{settings, clock, {}, description_.catalogue, description_.attributes},
      checkpoints_(services.bridge, model_.settings) {
  const Communicator& comm = services.comm;
  adopt_description();
  auto layouts = lay_out_tapes(findings);
  findings.raise(ErrorKind::config);
  for (const auto& warning : findings.warnings()) services.log(Severity::warning, warning);

  const StartPoint start = find_start_point(comm, settings);
  adopt_clock(start);
  const Date now = date_at(model_.clock, nstep_);
  const CaseFiles names(settings);
  comm.together([&] {
    check_parallel_path(temporary_name(names.restart(now)));
    check_fits(describe_restart(model_, *weights_, description_.states, nstep_).schema,
               services.bridge.options().version);
  });
  history_.emplace(HistoryContext{comm, services.bridge, model_, *weights_, description_.fields,
                                  description_.constants, services.log},
                   std::move(layouts), nstep_, writes_in_background());
  comm.on_root([&] { check_nothing_is_replaced(settings, now); });

  const bool continues = settings.start_type == StartType::continue_run;
  with_advice_on_sets(comm, settings, start.restart, [&] {
    if (!start.restart.empty()) restore_state(start.restart);
    if (continues) history_->restore(members_of(input_->schema(), start.restart), nstep_);
  });
  checkpoints_.prepare(now, start.origin);
  if (continues) history_->resume_files(nstep_);
  if (settings.hist_fields_list_file) {
    comm.on_root([&] { write_field_list(model_, description_.states); });
  }
}

void Run::adopt_description() {
  const Communicator& comm = services_.comm;
  auto summary = description_.summary();
  const Clock& clock = model_.clock;
  summary.push_back(fmt::format("a {} clock from {} with reference {} and dt {} s",
                                name_of(clock.calendar), to_text(clock.start),
                                to_text(clock.reference.value_or(clock.start)), clock.dt.count()));
  comm.require_same(summary);
  model_.hierarchy = std::move(description_.subgrid).build(comm);
  const Hierarchy& hierarchy = model_.hierarchy;
  comm.together([&] {
    description_.check_against(hierarchy);
    weights_.emplace(hierarchy);
  });

  Catalogue& catalogue = model_.catalogue;
  for (const Level level : subgrid_levels) {
    if (hierarchy.has(level)) catalogue.sizes[level] = hierarchy.all[level]->where->size;
  }
  add_weight_fields(catalogue);
  for (const FieldInfo& added : std::span(catalogue.fields).subspan(description_.fields.size())) {
    description_.fields.push_back({weights_->in_cell[added.level]});
  }
}

std::vector<TapeLayout> Run::lay_out_tapes(Findings& findings) const {
  std::vector<TapeLayout> layouts;
  for (TapeSpec& spec :
       resolve_tapes(model_.settings, model_.catalogue, model_.clock.dt, findings)) {
    Footprint footprint = make_footprint(services_.comm, model_.hierarchy, spec.settings, findings);
    layouts.push_back({model_, std::move(spec), std::move(footprint)});
  }
  return layouts;
}

void Run::adopt_clock(const StartPoint& start) {
  if (!start.moment) return;
  const Clock& saved = start.moment->clock;
  if (saved.calendar != model_.clock.calendar || saved.dt != model_.clock.dt) {
    fail(ErrorKind::config,
         "{} was written with the {} calendar and dt {} s, and this run has {} and {} s; use those "
         "(resume_point tells them), or make it the finidat of a startup run",
         start.restart, name_of(saved.calendar), saved.dt.count(), name_of(model_.clock.calendar),
         model_.clock.dt.count());
  }
  model_.clock = saved;
  first_step_ = nstep_ = last_restart_ = start.moment->nstep;
}

bool Run::writes_in_background() const {
  if (!model_.settings.pio_async) return false;
  int provided = 0;
  MPI_Query_thread(&provided);
  std::int64_t least = provided;
  services_.comm.minimum({&least, 1});
  if (least < MPI_THREAD_MULTIPLE) {
    services_.log(Severity::warning,
                  "pio_async has no effect, because MPI was not started with MPI_THREAD_MULTIPLE");
  }
  return least >= MPI_THREAD_MULTIPLE;
}

void Run::restore_state(const std::string& path) {
  const bool continues = model_.settings.start_type == StartType::continue_run;
  input_.emplace(services_.bridge, path, continues);
  if (!input_->check_subgrid(model_.hierarchy)) {
    services_.log(
        Severity::warning,
        fmt::format("{} has no *1d_* variables, so only its sizes were compared with this grid",
                    path));
  }
  std::vector<std::string> absent;
  for (const State* state : input_->restore(model_.hierarchy, description_.states)) {
    if (!state->optional) absent.push_back(state->info.name);
  }
  input_->verify_the_rest();
  if (absent.empty()) return;
  if (continues) {
    fail(
        ErrorKind::bad_file,
        "{} lacks the state {}; declare it optional or give its former name, or start a branch run",
        path, joined(absent, ", "));
  }
  services_.log(Severity::warning,
                fmt::format("{} lacks the state {}, which keeps its initial values", path,
                            joined(absent, ", ")));
}

RestartInput* Run::input() {
  if (nstep_ != first_step_)
    fail(ErrorKind::usage, "the restart is closed; call get before the first step");
  return input_ ? &*input_ : nullptr;
}

Puts& Run::puts_for(const FieldInfo& info) {
  check_can_hold(model_, description_.states, info);
  return puts_;
}

void Run::report_missing_puts(std::span<const State> states) {
  for (const State& state : states) expected_puts_.erase(state.info.name);
  if (!expected_puts_.empty()) {
    services_.log(
        Severity::warning,
        fmt::format("the restart of step {} lacks {}, which this run got or put before; put before "
                    "every restart, "
                    "and before close with restart_option: end",
                    nstep_, joined({expected_puts_.begin(), expected_puts_.end()}, ", ")));
  }
  expected_puts_.clear();
  for (const State& state : states.subspan(description_.states.size())) expect_put(state.info.name);
}

bool Run::restart_due() const {
  const RestartSchedule& schedule = model_.settings.restart;
  if (schedule.kind == RestartSchedule::Kind::every) {
    return completes_period(schedule.period, model_.clock, first_step_, nstep_ + 1);
  }
  return schedule.kind == RestartSchedule::Kind::calendar &&
         ends_interval(schedule.period, model_.clock, nstep_ + 1);
}

bool Run::owes_final_restart() const {
  return model_.settings.restart.kind == RestartSchedule::Kind::end && last_restart_ != nstep_;
}

bool Run::check_step(std::int64_t n) {
  if (n == 0 && nstep_ == 0) return false;
  if (n != nstep_ + 1) {
    fail(ErrorKind::usage,
         "step {} was given where step {} is next; count on from nstep() after start", n,
         nstep_ + 1);
  }
  if (!is_recordable(model_.clock, n)) {
    fail(ErrorKind::usage,
         "step {} is beyond what files can record; begin a startup run from a restart", n);
  }
  const Stopwatch watch(services_.bridge.meters.sample);
  weights_->refresh(model_.hierarchy);
  if (checked_weights_ != weights_->version) weights_->check(model_.hierarchy);
  checked_weights_ = weights_->version;
  return true;
}

void Run::advance() {
  input_.reset();
  puts_.drop_written();
  for (const auto& path : history_->step(++nstep_)) remember(path);
}

void Run::remember(const std::string& path) {
  if (known_files_.insert(path).second) files_.push_back(path);
}

void Run::write_restart(const std::optional<std::string>& path) {
  const Communicator& comm = services_.comm;
  auto summary = puts_.summary();
  summary.push_back(path ? "a restart to " + *path : "a restart set");
  comm.require_same(summary);
  std::vector<State> states = description_.states;
  for (State& state : puts_.states(comm, model_.hierarchy)) states.push_back(std::move(state));
  Dataset restart;
  comm.together([&] {
    weights_->refresh(model_.hierarchy);
    restart = describe_restart(model_, *weights_, states, nstep_);
  });
  if (path) {
    checkpoints_.write_alone(*path, std::move(restart));
    remember(*path);
  } else {
    const Date now = date_at(model_.clock, nstep_);
    for (const auto& file : checkpoints_.commit(
             now, std::move(restart), history_->checkpoint(nstep_), history_->unsynced())) {
      remember(file);
    }
    history_->forget_unsynced();
    last_restart_ = nstep_;
    for (const auto& file : checkpoints_.prune(now)) std::erase(files_, file);
  }
  puts_.mark_written();
  report_missing_puts(states);
  // What the host puts is not known at start-up.
  if (model_.settings.hist_fields_list_file && states.size() > description_.states.size()) {
    comm.on_root([&] { write_field_list(model_, states); });
  }
}

}  // namespace landio
