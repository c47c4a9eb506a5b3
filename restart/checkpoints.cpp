#include "restart/checkpoints.hpp"

#include <algorithm>
#include <utility>

#include "core/errors.hpp"
#include "core/files.hpp"
#include "core/stopwatch.hpp"
#include "pio_bridge/serial_file.hpp"

namespace landio {

// An older set may only be removed once the new one is safely on disk, verified or not.
Checkpoints::Checkpoints(Bridge& bridge, const Settings& settings)
    : bridge_(bridge),
      settings_(settings),
      files_(settings),
      durable_(settings.restart_verify || settings.restart_keep) {}

void Checkpoints::prepare(const Date& now, std::string origin) {
  origin_ = std::move(origin);
  bridge_.comm().on_root([&] {
    make_directories(files_.directory());
    make_directories(directory_of(files_.pointer()));
    const auto found = files_.list();
    for (const CaseFile& file : found) {
      const std::string restart = files_.restart(file.date);
      // A commit that was killed between its renames leaves members without their head.
      if (file.kind == CaseFile::Kind::history_restart && !file_exists(restart) &&
          file_exists(temporary_name(restart))) {
        remove_file(file.path);
      }
      if (settings_.start_type != StartType::continue_run && is_before(now, file.date) &&
          is_pointed_at(file.path)) {
        remove_file(files_.pointer());
      }
    }
    for (const CaseFile& file : found) {
      if (file.temporary) remove_file(file.path);
    }
    remove_file(temporary_name(files_.pointer()));
  });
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

void Checkpoints::guard_existing(const std::string& path) const {
  if (settings_.overwrite || settings_.start_type == StartType::continue_run ||
      written_.contains(path))
    return;
  bridge_.comm().on_root([&] {
    if (!file_exists(path)) return;
    fail(ErrorKind::config, "{} exists already; move it away, or set overwrite: true", path);
  });
}

bool Checkpoints::is_pointed_at(const std::string& path) const {
  std::string pointed;
  attempt([&] { pointed = read_pointer(files_.pointer()); });
  return same_file(path, pointed);
}

// Files are renamed one by one, so the set that the pointer names can be written again only if
// its members stay the same.
void Checkpoints::protect_pointed_set(const std::string& restart,
                                      const std::vector<SetMember>& members) const {
  if (!is_pointed_at(restart) || !is_complete_set(restart)) return;
  for (const SetMember& old : members_of(SerialFile(restart).schema(), restart)) {
    for (const SetMember& member : members) {
      if (member.tape != old.tape || member.header_checksum == old.header_checksum) continue;
      if (settings_.overwrite && settings_.start_type != StartType::continue_run)
        return remove_file(files_.pointer());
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
  guard_existing(files_.restart(now));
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
      for (const auto& path : paths_) rename_file(temporary_name(path), path);
      if (durable_) sync_path(files_.directory());
      write_pointer(files_.pointer(), paths_.back());
    });
  });
  return std::exchange(paths_, {});
}

std::vector<std::string> Checkpoints::prune(const Date& now) {
  if (!settings_.restart_keep) return {};
  return bridge_.comm().list_from_root([&] {
    std::vector<std::string> removed;
    auto found = files_.list();
    std::reverse(found.begin(), found.end());
    int newer = 0;
    for (const CaseFile& file : found) {
      if (file.kind != CaseFile::Kind::restart || file.temporary || is_before(now, file.date) ||
          base_name(file.path) == origin_ || !is_complete_set(file.path)) {
        continue;
      }
      const Schema head = SerialFile(file.path).schema();
      if (head.attributes().text("case") != settings_.caseid || ++newer <= *settings_.restart_keep)
        continue;
      // As a temporary, the head marks its members as leftovers until they are gone.
      rename_file(file.path, temporary_name(file.path));
      removed.push_back(file.path);
      for (const SetMember& member : members_of(head, file.path)) {
        if (member.path != files_.history_restart(member.tape, file.date)) continue;
        remove_file(member.path);
        removed.push_back(member.path);
      }
      remove_file(temporary_name(file.path));
    }
    return removed;
  });
}

void Checkpoints::write_alone(const std::string& path, Dataset restart) {
  guard_existing(path);
  bridge_.comm().on_root([&] {
    const auto is_of_a_tape = [&](const CaseFile& file) {
      return file.kind != CaseFile::Kind::restart && same_file(path, file.path);
    };
    if (!is_pointed_at(path) && !same_file(path, files_.pointer()) &&
        std::ranges::none_of(files_.list(), is_of_a_tape))
      return;
    fail(ErrorKind::usage,
         "a restart at {} would replace the last checkpoint or a tape's file; choose another name",
         path);
  });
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
