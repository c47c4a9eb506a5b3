#include <utility>

#include "core/calendar.hpp"
#include "core/errors.hpp"
#include "core/files.hpp"
#include "core/text.hpp"
#include "history/before_start.hpp"
#include "history/plan/spans.hpp"
#include "history/resume/part_filled.hpp"
#include "history/sample/land_fraction.hpp"
#include "history/select/find_cells.hpp"
#include "pio_bridge/parallel/parallel_path.hpp"
#include "recorder/run.hpp"
#include "restart/state/field_list.hpp"

// From the host's description and a restart to a run that can take its first step.
namespace landio {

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
  TapePlans plans = plan_tapes(
      model_, [&](const TapeSettings& tape) { return find_cells(context, tape, findings); },
      findings);
  check_dates(plans, findings);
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
  history_.emplace(context, std::move(plans), nstep_, writes_in_background());
  LaterFiles later;
  comm.on_root([&] {
    later = find_later_files(
        settings, start_, now,
        start_.moment ? std::vector<std::string>() : files_of_step_zero(history_->plans()),
        [&](const CaseFile& file) { return has_series(history_->plans(), file); });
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
  checkpoints_.prepare(model_.clock, now, start_, later);
  comm.on_root([&] {
    for (const OpenHistory& file : later.overlapping) cut_back(file, settings.format);
    if (settings.hist_fields_list_file) write_field_list(model_, description_.states);
  });
  if (continues) history_->resume_files();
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
    weights_.emplace(hierarchy, model_.settings.conventions.keeps_inactive_weights);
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

}  // namespace landio
