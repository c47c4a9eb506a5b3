#include "restart/sets/checkpoints.hpp"

#include <utility>

#include "core/errors.hpp"
#include "core/files.hpp"
#include "core/stopwatch.hpp"
#include "restart/sets/overwrite_guard.hpp"
#include "restart/state/restart_contents.hpp"

namespace landio {

std::vector<std::string> Checkpoints::prune() {
  if (!settings_.restart_keep) return {};
  return context_.comm.list_from_root([&] { return kept_.prune(date_, not_finite_); });
}

std::string Checkpoints::write_sealed(const std::string& path, Dataset dataset) {
  return SealedFile(context_.bridge, path, std::move(dataset), durable_)
      .finish(settings_.restart_verify);
}

// Every writer syncs, since each node caches what it wrote. A file may have been archived since.
// A failed write is reported only once, so it must stop all later sets too.
void Checkpoints::sync_history(const std::set<std::string>& history_files) {
  const Stopwatch watch(context_.bridge.meters.verify);
  if (!lost_history_) {
    lost_history_ = attempt([&] {
      context_.comm.together([&] {
        for (const auto& path : history_files) {
          if (!context_.bridge.writers() || !file_exists(path)) continue;
          if (is_directory(path) && !(durable_ && context_.bridge.looks_after(0))) continue;
          durable_ ? sync_path(path) : draw_out_write_errors(path);
        }
      });
    });
  }
  if (!lost_history_) return;
  fail(ErrorKind::io, "{}. Records may be lost, so continue from the last restart",
       lost_history_->what());
}

void Checkpoints::abandon() {
  head_.reset();
  if (paths_.empty()) return;
  context_.comm.on_root([&] {
    for (const auto& path : paths_) attempt([&] { remove_file(temporary_name(path)); });
  });
  paths_.clear();
}

void Checkpoints::begin(const Date& now, Dataset restart, std::vector<TapeCheckpoint> tapes,
                        const std::set<std::string>& history_files) {
  const std::string head = files_.restart(now);
  context_.comm.on_root([&] {
    folder->check_held();
    if (!continues(settings_) && !settings_.under_cime && !written_.contains(head))
      check_absent(settings_, head);
  });
  date_ = now;
  // The head comes last, so that it is never in place without its members.
  for (const auto& tape : tapes) paths_.push_back(files_.history_restart(tape.tape, now));
  paths_.push_back(head);
  sync_history(history_files);
  members_.clear();
  for (std::size_t t = 0; t < tapes.size(); ++t) {
    members_.push_back(
        {tapes[t].tape, paths_[t], write_sealed(paths_[t], std::move(tapes[t].buffers))});
  }
  add_members(restart, tapes, members_);
  const StartPoint& start = context_.start;
  restart.schema.attributes().set_text(origin_attribute, start.origin);
  if (start.first_step > 0)
    restart.schema.attributes().set({first_step_attribute, static_cast<double>(start.first_step)});
  head_.emplace(context_.bridge, head, std::move(restart), durable_);
}

std::vector<std::string> Checkpoints::commit() {
  head_->finish(settings_.restart_verify);
  not_finite_ = head_->not_finite();
  head_.reset();
  context_.comm.on_root([&] { put_in_place(); });
  return std::exchange(paths_, {});
}

void Checkpoints::put_in_place() {
  const std::string& head = paths_.back();
  const Pointers pointers(settings_);
  folder->check_held();
  const bool may_be_lost =
      (continues(settings_) || settings_.overwrite) && !is_origin(settings_, context_.start, head);
  if (!written_.contains(head) && !may_be_lost && file_exists(head)) folder->set_aside(date_);
  written_.insert(head);
  protect_pointed_set(settings_, head, members_);
  if (!pointers.name(head)) pointers.retire(date_);  // An earlier run's dated one.
  for (const auto& path : paths_) rename_file(temporary_name(path), path);
  if (durable_) sync_path(files_.directory());
  pointers.move_to(head, date_, context_.log);
  folder->release_written();
}

void Checkpoints::write_alone(const std::string& path, Dataset restart) {
  const auto check = [&] { check_lone(settings_, context_.start, path, written_.contains(path)); };
  context_.comm.on_root(check);
  const std::string own = context_.comm.from_root([&] { return files_.own_name_for(path); });
  or_remove_temporaries(context_.comm, {own}, [&] {
    write_sealed(own, std::move(restart));
    context_.comm.on_root([&] {
      if (!rename_unless_taken(temporary_name(own), path)) {
        check();
        rename_file(temporary_name(own), path);
      }
      if (durable_) sync_path(directory_of(path));
    });
    written_.insert(path);
  });
}

}  // namespace landio
