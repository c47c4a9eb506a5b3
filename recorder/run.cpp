#include "recorder/run.hpp"

#include <algorithm>

#include "core/calendar.hpp"
#include "core/errors.hpp"
#include "core/stopwatch.hpp"
#include "recorder/agreement.hpp"
#include "restart/state/restart_contents.hpp"

namespace landio {

StateReader* Run::open_reader() {
  if (has_stepped_) fail(ErrorKind::usage, "the restart is closed; call get before the first step");
  return reader ? &*reader : nullptr;
}

bool Run::restart_due() const {
  const auto schedule = restart_schedule(model, start.moment ? start.moment->nstep : 0);
  return schedule && schedule->is_due(nstep + 1);
}

std::vector<std::string> Run::files() const {
  std::vector<std::string> paths = files_;
  for (std::string& path : paths) path = history ? history->where_is(path) : path;
  return paths;
}

void Run::log_unsaved_steps() const {
  if (model.settings.restart.kind == RestartSchedule::Kind::none && last_restart == 0) return;
  log(Severity::note,
      fmt::format("no restart set saves the steps after step {}, up to step {}; {}", last_restart,
                  nstep,
                  advice(model.settings, "see restart_at_end", "see REST_OPTION and REST_N")));
}

bool Run::prepare_step(std::int64_t n) {
  if (reader) reader->suitability.check_holds_state();
  if (n == 0 && nstep == 0) {
    if (!model.settings.conventions.samples_step_zero || has_stepped_ || start.moment) return false;
  } else if (n != nstep + 1) {
    fail(ErrorKind::usage,
         "step {} was given where step {} is next; count on from nstep() after start", n,
         nstep + 1);
  }
  if (!is_recordable(model.clock, n)) {
    fail(ErrorKind::usage,
         "step {} is beyond what files can record; begin a startup run from a restart", n);
  }
  {
    const Stopwatch watch(bridge.meters.sample);
    weights->refresh(model.hierarchy);
    if (checked_weights_ != weights->version) weights->check(model.hierarchy);
    checked_weights_ = weights->version;
  }
  history->prepare(n);
  if (checkpoints.folder && history->may_write(n)) checkpoints.folder->check_held();
  return true;
}

void Run::advance(std::int64_t n) {
  has_stepped_ = true;
  nstep = n;
  close_reader();
  writer.drop_claimed();
  for (const auto& path : history->step(n)) remember(path);
}

void Run::flush() {
  if (history->may_write({})) comm.on_root([&] { checkpoints.folder->check_held(); });
  history->flush();
}

void Run::close_history() {
  if (last_restart != nstep) history->log_unfinished(nstep);
  comm.on_root([&] { checkpoints.folder->check_held(); });
  history->close();
  comm.on_root([&] { checkpoints.folder->release_written(); });
  close_reader();
}

// Only now is it known that the host will get no more.
void Run::close_reader() {
  const std::string& dest = model.settings.finidat_interp_dest;
  if (reader && reader->interpolation && !dest.empty()) {
    Dataset result;
    comm.together([&] { result = reader->interpolation->result(); });
    checkpoints.write_alone(dest, std::move(result));
    remember(dest);
  }
  reader.reset();
}

void Run::remember(const std::string& path) {
  if (known_files_.insert(path).second) files_.push_back(path);
}

Dataset Run::describe_begun_restart() {
  Dataset restart;
  comm.together([&] {
    if (reader) reader->suitability.check_holds_state();
    weights->refresh(model.hierarchy);
    restart = describe_restart(model, *weights, writer.states(), nstep, description.host);
  });
  return restart;
}

void Run::begin_restart() {
  writer.begin(nstep, std::nullopt);
  Dataset restart = describe_begun_restart();
  checkpoints.begin(date_at(model.clock, nstep), std::move(restart), history->checkpoint(nstep),
                    history->unsynced());
}

void Run::write_portion() {
  writer.write_portion([&](std::span<const Binding> bindings) { checkpoints.write(bindings); });
}

void Run::commit_restart() {
  write_portion();
  writer.check_complete();
  for (const auto& file : checkpoints.commit()) remember(file);
  history->note_committed();
  last_restart = nstep;
  writer.expected.note_committed(writer.states());
  for (const auto& file : checkpoints.prune()) std::erase(files_, file);
  end_restart();
}

void Run::write_restart_alone(const std::string& path) {
  if (phase != Phase::running) agree_on_the_rest(comm, description, model, weights);
  writer.begin(nstep, path);
  writer.check_complete();
  if (phase != Phase::running) reader->restore(writer.states());
  checkpoints.write_alone(path, describe_begun_restart());
  remember(path);
  end_restart();
}

void Run::end_restart() {
  // What the host puts is not known at start-up.
  if (model.settings.hist_fields_list_file && phase == Phase::running &&
      writer.states().size() > description.host.states.size()) {
    comm.on_root([&] { write_field_list(model, writer.states(), description.host); });
  }
  writer.end();
}

}  // namespace landio
