#include "restart/sets/checkpoints.hpp"

#include <utility>

#include "core/errors.hpp"
#include "core/files.hpp"
#include "core/stopwatch.hpp"

namespace landio {

// An older set may only be removed once the new one is safely on disk, verified or not.
Checkpoints::Checkpoints(Bridge& bridge, const Settings& settings, const LogSink& log)
    : bridge_(bridge),
      settings_(settings),
      log_(log),
      durable_(settings.restart_verify || settings.restart_keep) {}

void Checkpoints::lock() {
  bridge_.comm().on_root([&] { lock_.emplace(settings_, log_); });
}

void Checkpoints::prepare(const Clock& clock, const Date& now, const StartPoint& start,
                          const LaterFiles& later) {
  start_ = start;
  kept_.emplace(settings_, date_at(clock, start.first_step), start.origin);
  bridge_.comm().on_root([&] { lock_->make_way(now, start, later); });
}

void Checkpoints::check_held() const {
  if (lock_) lock_->check_held();
}

void Checkpoints::release_written() {
  bridge_.comm().on_root([&] { lock_->release_written(); });
}

std::vector<std::string> Checkpoints::prune() {
  if (!settings_.restart_keep) return {};
  return bridge_.comm().list_from_root([&] { return kept_->prune(date_, not_finite_); });
}

std::string Checkpoints::write_sealed(const std::string& path, Dataset dataset) {
  return SealedFile(bridge_, path, std::move(dataset), durable_).finish(settings_.restart_verify);
}

// Every writer syncs, since each node caches what it wrote. A file may have been archived since.
// A failed write is reported only once, so it must stop all later sets too.
void Checkpoints::sync_history(const std::set<std::string>& history_files) {
  const Stopwatch watch(bridge_.meters.verify);
  if (!lost_history_) {
    lost_history_ = attempt([&] {
      bridge_.comm().together([&] {
        for (const auto& path : history_files) {
          if (!bridge_.writers() || !file_exists(path)) continue;
          durable_ ? sync_path(path) : draw_out_write_errors(path);
        }
      });
    });
  }
  if (!lost_history_) return;
  fail(ErrorKind::io, "{}. Records may be lost, so continue from the last restart",
       lost_history_->what());
}

void Checkpoints::or_abandon(const std::function<void()>& action) {
  const auto error = attempt(action);
  if (!error) return;
  abandon();
  bridge_.comm().agree(error);
}

void Checkpoints::abandon() {
  head_.reset();
  for (const auto& path : std::exchange(paths_, {})) {
    if (bridge_.comm().is_root()) attempt([&] { remove_file(temporary_name(path)); });
  }
}

void Checkpoints::begin(const Date& now, Dataset restart, std::vector<TapeCheckpoint> tapes,
                        const std::set<std::string>& history_files) {
  bridge_.comm().on_root([&] {
    check_held();
    guard_.check_set(files_.restart(now));
  });
  date_ = now;
  // The head comes last, so that it is never in place without its members.
  for (const auto& tape : tapes) paths_.push_back(files_.history_restart(tape.tape, now));
  paths_.push_back(files_.restart(now));
  or_abandon([&] {
    sync_history(history_files);
    members_.clear();
    for (std::size_t t = 0; t < tapes.size(); ++t) {
      members_.push_back(
          {tapes[t].tape, paths_[t], write_sealed(paths_[t], std::move(tapes[t].buffers))});
    }
    add_members(restart, tapes, members_);
    restart.schema.attributes().set_text(origin_attribute, start_.origin);
    if (start_.first_step > 0)
      restart.schema.attributes().set(
          {first_step_attribute, static_cast<double>(start_.first_step)});
    head_.emplace(bridge_, paths_.back(), std::move(restart), durable_);
  });
}

void Checkpoints::write(std::span<const Binding> bindings) {
  or_abandon([&] { head_->write(bindings); });
}

std::vector<std::string> Checkpoints::commit() {
  or_abandon([&] {
    head_->finish(settings_.restart_verify);
    not_finite_ = head_->not_finite();
    head_.reset();
    bridge_.comm().on_root([&] {
      check_held();
      if (guard_.must_set_aside(paths_.back(), start_)) lock_->set_aside(date_);
      guard_.note_written(paths_.back());
      guard_.protect_pointed_set(date_, members_);
      if (!pointers_.name(paths_.back())) pointers_.retire(date_);  // An earlier run's dated one.
      for (const auto& path : paths_) rename_file(temporary_name(path), path);
      if (durable_) sync_path(files_.directory());
      pointers_.move_to(paths_.back(), date_, log_);
      lock_->release_written();
    });
  });
  return std::exchange(paths_, {});
}

void Checkpoints::check_alone(const std::string& path) const {
  bridge_.comm().on_root([&] { guard_.check_lone(path, start_.origin); });
}

void Checkpoints::write_alone(const std::string& path, Dataset restart) {
  check_alone(path);
  const std::string own = bridge_.comm().from_root([&] { return files_.own_name_for(path); });
  or_remove_temporaries(bridge_.comm(), {own}, [&] {
    write_sealed(own, std::move(restart));
    bridge_.comm().on_root([&] {
      if (!rename_unless_taken(temporary_name(own), path)) {
        guard_.check_lone(path, start_.origin);
        rename_file(temporary_name(own), path);
      }
      if (durable_) sync_path(directory_of(path));
    });
    guard_.note_written(path);
  });
}

}  // namespace landio
