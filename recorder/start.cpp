#include "recorder/start.hpp"

#include <algorithm>
#include <utility>

#include "core/calendar.hpp"
#include "core/files.hpp"
#include "history/files/final_names.hpp"
#include "history/plan/spans.hpp"
#include "history/resume/part_filled.hpp"
#include "history/resume/tape_checkpoint.hpp"
#include "history/sample/land_fraction.hpp"
#include "history/select/find_cells.hpp"
#include "pio_bridge/parallel/parallel_path.hpp"
#include "pio_bridge/schema/classic_decoder.hpp"
#include "pio_bridge/schema/classic_encoder.hpp"
#include "recorder/agreement.hpp"
#include "recorder/start_plan.hpp"
#include "restart/sets/overwrite_guard.hpp"
#include "restart/state/restart_contents.hpp"

namespace landio {
namespace {

void add_weights_as_fields(Job& job) {
  Catalogue& catalogue = job.model.catalogue;
  auto& sources = job.description.fields;
  add_weight_fields(catalogue);
  for (const FieldInfo& added : std::span(catalogue.fields).subspan(sources.size()))
    sources.push_back({.values = job.weights->in_cell[added.level], .is_share = true});
}

// The lock comes before the pointer is read, since the job before may yet move that.
void find_start(Job& job) {
  job.comm.on_root([&] { job.checkpoints.folder.emplace(job.model.settings, job.log); });
  job.start = find_start_point(job.comm, job.model.settings);
  if (!job.start.moment) return;
  check_same_clock(job.start, job.model.clock);
  job.model.clock = job.start.moment->clock;
  job.nstep = job.last_restart = job.start.moment->nstep;
}

void open_reader(Job& job) {
  const Settings& settings = job.model.settings;
  if (job.start.restart.empty()) return;
  if (settings.use_init_interp) job.comm.on_root([&] { check_interp_dest(settings, job.start); });
  with_advice_on_sets(
      settings, job.start.restart, [&] { job.reader.emplace(job.context); }, &job.comm);
  if (continues(settings) && !job.start.takes_over)
    job.writer.expected.resume(job.reader->input.schema(), job.nstep);
}

// Only rank 0 has the plan. A model's own set has no sums to read.
void restore_tapes(Job& job, StartPlan& plan) {
  for (Tape& tape : job.history->tapes()) {
    const SetMember& saved = plan.tapes[tape.plan.name];
    if (job.start.takes_over) {
      const Schema header = decode_classic_header(job.comm.from_root([&] {
                              return ClassicEncoder(saved.header, FileFormat::cdf5).header();
                            })).schema;
      if (is_history_restart(header)) restore_tape(tape, header, "", job.nstep);
    } else if (const auto path = job.comm.from_root([&] { return saved.path; }); !path.empty()) {
      RestartInput file(job.bridge, path, true);
      file.read(restore_tape(tape, file.schema(), path, job.nstep));
      file.verify_the_rest();
    }
  }
}

void change_files(Job& job, StartPlan& plan) {
  const Settings& settings = job.model.settings;
  job.comm.on_root([&] {
    job.checkpoints.folder->make_way(plan.now, job.start, plan.found);
    for (const OpenHistory& file : plan.found.overlapping) cut_back(file, settings.format);
    for (const Tape& tape : job.history->tapes()) {
      if (tape.progress.open) cut_back(*tape.progress.open, settings.format);
    }
    if (settings.hist_fields_list_file)
      write_field_list(job.model, job.description.host.states, job.description.host);
  });
  for (const TapeName& name : plan.new_tapes)
    job.log(Severity::note, fmt::format("tape {} is new, and starts now", name));
  if (job.start.takes_over)
    job.log(Severity::note, "this run takes over from the model's own " + job.start.restart);
  std::erase_if(plan.found.files, [&](const CaseFile& file) {
    return file.temporary || is_before(plan.now, file.date) ||
           (file.path != file.own_path && !file_exists(file.own_path));
  });
  for (CaseFile& file : plan.found.files) file.path = file.own_path;
  // A new run finishes only what it has cut back.
  std::erase_if(plan.found.files, [&](const CaseFile& file) {
    const auto is_it = [&](const OpenHistory& cut) { return cut.paths[0] == file.path; };
    return !continues(settings) && std::ranges::none_of(plan.found.overlapping, is_it);
  });
  job.history->resume_files(plan.found.files);
}

}  // namespace

void open_restart(Job& job, const Findings& findings) {
  agree_on_points(job.comm, job.description, job.model);
  findings.raise(ErrorKind::config);
  find_start(job);
  open_reader(job);
  job.phase = Phase::restart_open;
}

void start_job(Job& job, Findings findings) {
  const Communicator& comm = job.comm;
  Description& description = job.description;
  Model& model = job.model;
  const Settings& settings = model.settings;
  const bool is_open = job.phase == Phase::restart_open;
  if (!is_open) agree_on_points(comm, description, model);
  agree_on_the_rest(comm, description, model, job.weights);
  add_weights_as_fields(job);
  const HistoryContext context{
      comm, job.bridge, model, *job.weights, description.fields, description.constants, job.log};
  add_up_cells(comm, land_fractions(context), model);
  // The plans need the restart's clock. A startup run makes no folder until they have passed.
  const bool starts_up = settings.start_type == StartType::startup;
  if (!is_open && !starts_up && findings.errors().empty()) find_start(job);
  TapePlans plans = plan_tapes(
      model, [&](const TapeSettings& tape) { return find_cells(context, tape, findings); },
      findings);
  check_dates(plans, findings);
  check_final_names(plans, findings);
  raise_or_warn(findings, job.log);

  if (!is_open && starts_up) find_start(job);
  const Date now = date_at(model.clock, job.nstep);
  const HostState& host = description.host;
  comm.together([&] {
    check_parallel_path(temporary_name(CaseFiles(settings).restart(now)));
    check_fits(describe_restart(model, *job.weights, host.states, job.nstep, host).schema,
               settings.format);
  });
  job.history.emplace(context, std::move(plans), job.nstep);

  const auto read_set = [&](const std::function<void()>& read) {
    with_advice_on_sets(settings, job.start.restart, read, &comm);
  };
  if (!is_open) open_reader(job);
  if (job.reader) read_set([&] { job.reader->restore(host.states); });
  StartPlan plan;
  comm.on_root([&] {
    Findings changes;
    plan = plan_start(settings, job.start, {model.clock, job.nstep}, job.history->plans(),
                      Known::everything, changes);
    raise_or_warn(changes, job.log);
  });
  if (continues(settings)) read_set([&] { restore_tapes(job, plan); });
  change_files(job, plan);
  description.is_for_restarts_only = true;
  job.phase = Phase::running;
}

}  // namespace landio
