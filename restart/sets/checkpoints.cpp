#include "restart/sets/checkpoints.hpp"

#include <algorithm>
#include <filesystem>
#include <utility>

#include "core/errors.hpp"
#include "core/files.hpp"
#include "core/stopwatch.hpp"
#include "pio_bridge/serial/serial_file.hpp"
#include "restart/seal/seal.hpp"

namespace landio {

// An older set may only be removed once the new one is safely on disk, verified or not.
Checkpoints::Checkpoints(Bridge& bridge, const Settings& settings, const LogSink& log)
    : bridge_(bridge),
      settings_(settings),
      log_(log),
      files_(settings),
      pointers_(settings),
      kept_(bridge.comm(), settings),
      durable_(settings.restart_verify || settings.restart_keep) {}

void Checkpoints::lock() {
  bridge_.comm().on_root([&] {
    make_directories(files_.directory());
    if (lock_.emplace(files_.lock()).is_enforced()) return;
    log_(
        Severity::warning,
        fmt::format("the file system of {} has no locks, so a second job of this case would not be "
                    "refused, and would damage its files; start none",
                    files_.directory()));
  });
}

void Checkpoints::prepare(const Date& now, const StartPoint& start) {
  origin_ = start.origin;
  bridge_.comm().on_root([&] {
    remove_file(temporary_name(files_.lock()));
    check_can_write(temporary_name(files_.lock()));
    pointers_.prepare();
    const bool continues = settings_.start_type == StartType::continue_run;
    if (continues && !pointers_.name(start.restart)) pointers_.move_to(start.restart, now, log_);
    const auto found = files_.list();
    for (const CaseFile& file : found) {
      const std::string restart = files_.restart(file.date);
      // A commit that was killed between its renames leaves members without their head.
      if (file.kind == CaseFile::Kind::history_restart && !file_exists(restart) &&
          file_exists(temporary_name(restart))) {
        remove_file(file.path);
      }
      if (!continues && file.kind == CaseFile::Kind::restart && is_before(now, file.date))
        pointers_.retire(file.date);
    }
    for (const CaseFile& file : found) {
      if (file.temporary) remove_file(file.path);
    }
  });
  kept_.find_abandoned(now, start.abandoned);
}

std::string Checkpoints::write_sealed(const std::string& path, Dataset dataset) {
  return SealedFile(bridge_, path, std::move(dataset), durable_).finish(settings_.restart_verify);
}

// Every writer syncs, since each node caches what it wrote. A file may have been archived since.
void Checkpoints::sync_history(const std::set<std::string>& history_files) const {
  const Stopwatch watch(bridge_.meters.verify);
  bridge_.comm().together([&] {
    if (!durable_ || !bridge_.writers()) return;
    for (const auto& path : history_files) {
      if (file_exists(path)) sync_path(path);
    }
  });
}

void Checkpoints::guard_existing(const std::string& path, bool alone) const {
  const bool continues = settings_.start_type == StartType::continue_run;
  if (settings_.overwrite || written_.contains(path) || (continues && !alone)) return;
  bridge_.comm().on_root([&] {
    if (!file_exists(path) || (continues && is_earlier_jobs(path))) return;
    fail(ErrorKind::config, "{} exists already; move it away, or set overwrite: true", path);
  });
}

// A host may write the same named restart in every job.
bool Checkpoints::is_earlier_jobs(const std::string& path) const {
  std::string its_case;
  attempt([&] {
    const SerialFile file(path);
    if (is_sealed(file.schema())) its_case = file.schema().attributes().text("case");
  });
  return its_case == settings_.caseid && std::filesystem::canonical(path).filename() != origin_;
}

// Files are renamed one by one, so the set that the pointer names can be written again only if
// its members stay the same.
void Checkpoints::protect_pointed_set(const std::string& restart,
                                      const std::vector<SetMember>& members) const {
  if (!pointers_.name(restart) || !is_complete_set(restart)) return;
  for (const SetMember& old : members_of(SerialFile(restart).schema(), restart)) {
    for (const SetMember& member : members) {
      if (member.tape != old.tape || member.header_checksum == old.header_checksum) continue;
      if (settings_.overwrite && settings_.start_type != StartType::continue_run)
        return pointers_.retire(date_);
      fail(ErrorKind::usage,
           "{} is the last checkpoint, and cannot be replaced safely by one whose tapes differ; "
           "take a step before writing a restart",
           restart);
    }
  }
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
  guard_existing(files_.restart(now), false);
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
    add_file_names(restart, tapes, members_);
    list_members(restart.schema, members_);
    restart.schema.attributes().set_text(origin_attribute, origin_);
    restart.schema.attributes().set_text(abandoned_attribute, kept_.abandoned_before(now));
    head_.emplace(bridge_, paths_.back(), std::move(restart), durable_);
  });
}

void Checkpoints::write(std::span<const Binding> bindings) {
  or_abandon([&] { head_->write(bindings); });
}

std::vector<std::string> Checkpoints::commit() {
  or_abandon([&] {
    head_->finish(settings_.restart_verify);
    head_.reset();
    written_.insert(paths_.back());
    bridge_.comm().on_root([&] {
      protect_pointed_set(paths_.back(), members_);
      if (!pointers_.name(paths_.back())) pointers_.retire(date_);  // An abandoned run's dated one.
      for (const auto& path : paths_) rename_file(temporary_name(path), path);
      if (durable_) sync_path(files_.directory());
      pointers_.move_to(paths_.back(), date_, log_);
    });
  });
  kept_.note_committed(date_);
  return std::exchange(paths_, {});
}

std::vector<std::string> Checkpoints::prune(const Date& now) {
  return kept_.prune(now, origin_);
}

void Checkpoints::write_alone(const std::string& path, Dataset restart) {
  bridge_.comm().on_root([&] {
    const auto is_of_a_tape = [&](const CaseFile& file) {
      return file.kind != CaseFile::Kind::restart && same_file(path, file.path);
    };
    if (!pointers_.name(path) && !same_file(path, files_.pointer()) && !is_complete_set(path) &&
        std::ranges::none_of(files_.list(), is_of_a_tape))
      return;
    fail(ErrorKind::usage,
         "a restart at {} would replace a checkpoint or a tape's file; choose another name", path);
  });
  guard_existing(path, true);
  or_remove_temporaries(bridge_.comm(), {path}, [&] {
    write_sealed(path, std::move(restart));
    written_.insert(path);
    bridge_.comm().on_root([&] {
      rename_file(temporary_name(path), path);
      if (durable_) sync_path(directory_of(path));
    });
  });
}

}  // namespace landio
