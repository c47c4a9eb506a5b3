#include "restart/sets/locked_case.hpp"

#include <algorithm>
#include <filesystem>

#include "core/errors.hpp"
#include "core/text.hpp"

namespace landio {
namespace {

using Fate = LaterFiles::Fate;

std::string lock_in_new_folder(const CaseFiles& files) {
  make_directories(files.directory());
  return files.lock();
}

}  // namespace

LockedCase::LockedCase(const Settings& settings, const LogSink& log)
    : log_(log), files_(settings), pointers_(settings), lock_(lock_in_new_folder(files_)) {}

void LockedCase::make_way(const Date& now, const StartPoint& start, const LaterFiles& later) {
  remove_file(temporary_name(files_.lock()));
  check_can_write(temporary_name(files_.lock()));
  pointers_.prepare();
  lock_.claim();
  remove_leftovers();

  for (const CaseFile& file : later.whole) {
    if (later.fate == Fate::set_aside && pointers_.name(file.path))
      pointers_.copy_into(subfolders_.gathering(), file.path);
  }
  if (!start.continues) {
    pointers_.retire_undated();
    subfolders_.adopt_waiting(false);
  } else if (!pointers_.name(start.restart)) {
    pointers_.move_to(start.restart, now, log_);
  }
  for (const CaseFile& file : files_.list()) {
    if (file.kind == CaseFile::Kind::restart && is_before(now, file.date))
      pointers_.retire(file.date);
  }
  clear_away(later);
  report(later, subfolders_.finish(start.continues ? Subfolders::Kind::waiting
                                                   : Subfolders::Kind::previous));
  if (start.continues) subfolders_.adopt_waiting(true);
}

void LockedCase::remove_leftovers() const {
  const auto found = files_.list();
  for (const CaseFile& file : found) {
    const std::string restart = files_.restart(file.date);
    // A commit that was killed between its renames leaves members without their head.
    if (file.kind == CaseFile::Kind::history_restart && !file_exists(restart) &&
        file_exists(temporary_name(restart))) {
      remove_file(file.path);
    }
  }
  for (const CaseFile& file : found) {
    if (file.temporary) remove_file(file.path);
  }
}

void LockedCase::clear_away(const LaterFiles& later) const {
  // By name, a set's head comes before its members, so that it is never there without them.
  for (const CaseFile& file : later.whole) {
    if (later.fate == Fate::removed) {
      remove_file(file.path);
    } else if (file_exists(file.path)) {
      subfolders_.move_in(file.path);
    }
  }
  for (const std::string& path : later.last_begun) {
    const bool is_cut = std::ranges::any_of(
        later.overlapping, [&](const OpenHistory& file) { return file.paths[0] == path; });
    const bool is_kept = is_cut && later.fate != Fate::removed;
    if (is_kept) subfolders_.link_in(path);
    // The job that left the lock may still write to this file, and a link leads into an archive.
    if (is_kept || lock_.was_left() || (is_cut && std::filesystem::is_symlink(path)))
      replace_by_copy(path, path);
  }
}

void LockedCase::report(const LaterFiles& later, const std::string& folder) const {
  std::vector<std::string> names;
  names.reserve(later.overlapping.size() + later.whole.size());
  for (const OpenHistory& file : later.overlapping)
    names.push_back("the later records of " + base_name(file.paths[0]));
  for (const CaseFile& file : later.whole) names.push_back(base_name(file.path));
  if (names.empty()) return;
  const std::string what =
      later.fate == Fate::removed ? "overwrite has removed an earlier run's files"
      : later.fate == Fate::set_aside
          ? "an earlier run's files have moved to " + folder
          : fmt::format(
                "files from after the restart wait in {} until the run has written them again",
                folder);
  log_(Severity::note, fmt::format("{}: {}", what, first_few(names)));
}

void LockedCase::set_aside(const Date& date) {
  pointers_.retire(date);
  for (const CaseFile& file : files_.list()) {
    if (file.kind != CaseFile::Kind::history && !file.temporary && file.date == date)
      subfolders_.move_in(file.path);
  }
  log_(Severity::note,
       fmt::format("an earlier run's {} has moved to {}, as a new set takes its name",
                   files_.restart(date), subfolders_.finish(Subfolders::Kind::previous)));
}

}  // namespace landio
