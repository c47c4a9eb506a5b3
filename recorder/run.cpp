#include "recorder/run.hpp"

#include <algorithm>
#include <utility>

#include "core/calendar.hpp"
#include "core/errors.hpp"
#include "core/files.hpp"
#include "core/stopwatch.hpp"
#include "core/text.hpp"
#include "history/before_start.hpp"
#include "history/plan/spans.hpp"
#include "history/resume/part_filled.hpp"
#include "history/sample/land_fraction.hpp"
#include "history/select/find_cells.hpp"
#include "pio_bridge/parallel/parallel_path.hpp"
#include "restart/state/field_list.hpp"

namespace landio {

Run::Run(const Services& services, const Settings& settings, const Clock& clock)
    : services_(services),
      model_{settings, clock, {}, {}, {}},
      checkpoints_(services.bridge, model_.settings, services.log) {}

void Run::open_restart(const Findings& findings) {
  adopt_points();
  findings.raise(ErrorKind::config);
  find_start();
  open_input();
  reads_ahead_ = !interpolation_;
  phase_ = Phase::restart_open;
}

void Run::start(Findings findings) {
  const Communicator& comm = services_.comm;
  const Settings& settings = model_.settings;
  const bool is_open = phase_ == Phase::restart_open;
  if (!is_open) adopt_points();
  adopt_description();
  complete_catalogue();
  const HistoryContext context{comm,         services_.bridge,    model_,
                               *weights_,    description_.fields, description_.constants,
                               services_.log};
  add_up_cells(comm, land_fractions(context), model_);
  Plan plan = compile_plan(
      model_, [&](const TapeSettings& tape) { return find_cells(context, tape, findings); },
      findings);
  check_dates(plan, findings);
  findings.raise(ErrorKind::config);
  for (const auto& warning : findings.warnings()) services_.log(Severity::warning, warning);

  if (!is_open) find_start();
  const Date now = date_at(model_.clock, nstep_);
  comm.together([&] {
    check_parallel_path(temporary_name(CaseFiles(settings).restart(now)));
    check_fits(describe_restart(model_, *weights_, description_.states, nstep_,
                                description_.restart_extras)
                   .schema,
               services_.bridge.options().format);
  });
  history_.emplace(context, std::move(plan), nstep_, writes_in_background());
  std::vector<OpenHistory> overlapping;
  comm.on_root([&] {
    overlapping = check_what_is_replaced(
        settings, now,
        start_.moment ? std::vector<std::string>() : files_of_step_zero(history_->plan()),
        [&](const CaseFile& file) { return has_series(history_->plan(), file); });
  });

  if (!is_open) open_input();
  const bool continues = settings.start_type == StartType::continue_run;
  with_advice_on_sets(comm, settings, start_.restart, [&] {
    if (input_) restore_state(description_.states);
    if (start_.takes_over) {
      history_->take_over(start_.restart, nstep_);
    } else if (continues) {
      restore_tapes();
    }
  });
  history_->check_files();
  checkpoints_.prepare(now, start_);
  if (continues) history_->resume_files(nstep_);
  comm.on_root([&] {
    for (const OpenHistory& file : overlapping) cut_back(file, services_.bridge.options().format);
    if (settings.hist_fields_list_file) write_field_list(model_, description_.states);
  });
  description_.is_for_restarts_only = true;
  phase_ = Phase::running;
}

void Run::adopt_points() {
  const Communicator& comm = services_.comm;
  auto summary = description_.summary_of_points();
  const Clock& clock = model_.clock;
  summary.push_back(fmt::format("a {} clock from {} with reference {} and dt {} s",
                                name_of(clock.calendar), to_text(clock.start),
                                to_text(clock.reference.value_or(clock.start)), clock.dt.count()));
  comm.require_same(summary);
  model_.hierarchy = std::move(description_.subgrid).build(comm);
  for (const auto& entry : description_.item_sets) {
    const auto& set = entry.second;
    comm.together([&] {
      check_on_level(model_.hierarchy, {counts_name(entry.first), set.level}, set.counts);
    });
    fixed_items_[entry.first] =
        distribute_items(comm, *model_.hierarchy.all[set.level]->where, set.counts);
  }
}

void Run::adopt_description() {
  const Hierarchy& hierarchy = model_.hierarchy;
  services_.comm.require_same(description_.summary());
  description_.settle_options(services_.comm, hierarchy);
  description_.settle_types(services_.comm, hierarchy);
  services_.comm.together([&] {
    description_.check_against(hierarchy);
    weights_.emplace(hierarchy, model_.settings.elm_conventions);
    model_.catalogue = description_.catalogue;
    model_.attributes = description_.attributes;
  });
}

void Run::complete_catalogue() {
  const Hierarchy& hierarchy = model_.hierarchy;
  for (auto* sources : {&description_.fields, &description_.constants}) {
    for (FieldSource& source : *sources) source.layers_in_place = model_.settings.layers_in_place;
  }

  Catalogue& catalogue = model_.catalogue;
  for (const Level level : subgrid_levels) {
    if (hierarchy.has(level)) catalogue.sizes[level] = hierarchy.all[level]->where->size;
  }
  add_weight_fields(catalogue);
  for (const FieldInfo& added : std::span(catalogue.fields).subspan(description_.fields.size())) {
    description_.fields.push_back({.values = weights_->in_cell[added.level], .is_share = true});
  }
}

void Run::find_start() {
  checkpoints_.lock();
  start_ = find_start_point(services_.comm, model_.settings);
  if (!start_.moment) return;
  check_same_clock(start_, model_.clock);
  model_.clock = start_.moment->clock;
  first_step_ = nstep_ = last_restart_ = start_.moment->nstep;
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

void Run::open_input() {
  if (start_.restart.empty()) return;
  const bool continues = model_.settings.start_type == StartType::continue_run;
  with_advice_on_sets(services_.comm, model_.settings, start_.restart, [&] {
    input_.emplace(services_.bridge, start_.restart, continues && !start_.takes_over);
    check_is_restart(input_->schema(), start_.restart);
    if (continues && !start_.takes_over) expected_.resume(input_->schema(), nstep_);
    input_->know_items(fixed_items_);
    suitability_.emplace(input_->schema(), start_.restart, model_.settings,
                         [&](std::span<const Binding> bindings) { input_->read(bindings); });
    if (model_.settings.use_init_interp) return find_donors();
    if (input_->check_subgrid(model_.hierarchy)) return;
    services_.log(
        Severity::warning,
        fmt::format("{} has no *1d_* variables, so only its sizes were compared with this grid",
                    start_.restart));
  });
}

void Run::find_donors() {
  if (const std::string& dest = model_.settings.finidat_interp_dest; !dest.empty()) {
    checkpoints_.check_alone(dest);
    services_.comm.on_root([&] {
      check_parallel_path(temporary_name(CaseFiles(model_.settings).own_name_for(dest)));
      check_can_write(temporary_name(CaseFiles(model_.settings).own_name_for(dest)));
    });
  }
  interpolation_.emplace(
      services_.comm, *input_,
      Interpolation::Host{model_, description_.catalogue, description_.restart_extras},
      services_.log);
  for (const auto& [items, set] : description_.item_sets)
    interpolation_->add_fixed_items(items, set.level, set.counts, *fixed_items_.at(items));
}

// Only now is it known that the host will get no more.
void Run::close_input() {
  const std::string& dest = model_.settings.finidat_interp_dest;
  if (interpolation_ && !dest.empty()) {
    Dataset result;
    services_.comm.together([&] { result = interpolation_->result(); });
    checkpoints_.write_alone(dest, std::move(result));
    remember(dest);
  }
  interpolation_.reset();
  suitability_.reset();
  input_.reset();
}

void Run::restore_state(std::span<const State> states) {
  const std::string& path = start_.restart;
  Findings changes;
  suitability_->check(model_, states, changes);
  changes.raise(ErrorKind::config);
  for (const auto& change : changes.warnings()) services_.log(Severity::warning, change);
  std::vector<std::string> absent;
  for (const State* state : interpolation_ ? interpolation_->restore(states)
                                           : input_->restore(model_.hierarchy, states)) {
    if (!state->optional) absent.push_back(state->info.name);
  }
  input_->verify_the_rest();
  if (absent.empty()) return;
  if (model_.settings.start_type == StartType::continue_run) {
    fail(
        ErrorKind::bad_file,
        "{} lacks the state {}; declare it optional or give its former name, or start a branch run",
        path, joined(absent, ", "));
  }
  services_.log(Severity::warning,
                fmt::format("{} lacks the state {}, which keeps its initial values", path,
                            joined(absent, ", ")));
}

void Run::restore_tapes() {
  Findings changes;
  for (const SetMember& member : members_of(input_->schema(), start_.restart)) {
    RestartInput file(services_.bridge, member.path, true);
    check_member(member, file.schema());
    const auto read = [&](std::span<const Binding> bindings) {
      file.read(bindings);
      file.verify_the_rest();
    };
    history_->restore({member.tape, member.path, file.schema(), read}, nstep_, changes);
  }
  changes.raise(ErrorKind::config);
  for (const auto& change : changes.warnings()) services_.log(Severity::warning, change);
}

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
      fmt::format("no restart set saves the steps after step {}, up to step {}; see restart_at_end",
                  last_restart_, nstep_));
}

bool Run::prepare_step(std::int64_t n) {
  if (suitability_) suitability_->check_holds_state();
  if (n == 0 && nstep_ == 0) {
    if (!model_.settings.elm_conventions || has_stepped_ || start_.moment) return false;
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
  history_->close();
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
  for (const auto& file : checkpoints_.prune(date_at(model_.clock, nstep_))) {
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
