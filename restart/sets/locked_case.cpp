#include "restart/sets/locked_case.hpp"

#include <algorithm>
#include <filesystem>
#include <utility>

#include "core/errors.hpp"
#include "core/files.hpp"
#include "core/text.hpp"

namespace landio {
namespace {

using Fate = FoundFiles::Fate;

// CIME's archiver takes any name with ".elm.e" or ".elm.h" for a history file.
constexpr const char* previous = "previous";
constexpr const char* waiting = "waiting";

std::string lock_in_new_folder(const CaseFiles& files) {
  make_directories(files.directory());
  return files.lock();
}

// Where files gather until they get a number, so that a kill cannot spread them over two folders.
std::string gathering(const CaseFiles& files) {
  return temporary_name(files.path("aside"));
}

// A killed job may have left a link to the file there, onto which renaming does nothing.
std::string free_place_for(const CaseFiles& files, const std::string& path) {
  make_directories(gathering(files));
  std::string kept = path_in(gathering(files), base_name(path));
  remove_file(kept);
  return kept;
}

bool is_written_again(const CaseFile& old, const std::string& path) {
  if (!file_exists(path)) return false;
  if (old.kind != CaseFile::Kind::history) return true;
  const std::vector<Date> dates = record_dates(path);
  return !dates.empty() && !part_until(old.path, dates.back());
}

void report(const FoundFiles& found, const std::string& folder, const LogSink& log) {
  std::vector<std::string> names;
  names.reserve(found.overlapping.size() + found.later.size());
  for (const OpenHistory& file : found.overlapping)
    names.push_back("the later records of " + base_name(file.paths[0]));
  for (const CaseFile& file : found.later)
    names.push_back(base_name(found.fate == Fate::removed ? file.path : file.own_path));
  if (names.empty()) return;
  const std::string what =
      found.fate == Fate::removed     ? "overwrite has removed an earlier run's files"
      : found.fate == Fate::set_aside ? "an earlier run's files have moved to " + folder
                                      : "files from after the restart wait in " + folder +
                                            " until the run has written them again";
  log(Severity::note, fmt::format("{}: {}", what, first_few(names)));
}

}  // namespace

LockedCase::LockedCase(const Settings& settings, const LogSink& log)
    : settings_(settings), log_(log), lock_(lock_in_new_folder(files_)) {}

void LockedCase::make_way(const Date& now, const StartPoint& start, const FoundFiles& found) {
  remove_file(temporary_name(files_.lock()));
  check_can_write(temporary_name(files_.lock()));
  pointers_.prepare();
  lock_.claim();
  remove_leftovers(found.files);
  note_subfolders(found.names);

  for (const CaseFile& file : found.later) {
    if (found.fate == Fate::set_aside && pointers_.name(file.path))
      replace_text(free_place_for(files_, files_.pointer()), base_name(file.path) + "\n");
  }
  if (!continues(settings_)) {
    pointers_.retire_undated();
    // A new run will not write the waiting files again, so it keeps them for good.
    for (const std::string& folder : std::exchange(waiting_, {}))
      rename_file(folder, next_subfolder(previous));
  } else if (!pointers_.name(start.restart)) {
    pointers_.move_to(start.restart, now, log_);
  }
  for (const CaseFile& file : found.files) {
    if (file.kind == CaseFile::Kind::restart && is_before(now, file.date))
      pointers_.retire(file.date);
  }
  clear_away(found);
  report(found, number_gathered(continues(settings_) ? waiting : previous), log_);
}

void LockedCase::remove_leftovers(const std::vector<CaseFile>& found) const {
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

void LockedCase::note_subfolders(const std::vector<std::string>& names) {
  for (const std::string kind : {previous, waiting}) {
    const std::string stem = fmt::format("{}.{}.", files_.name(), kind);
    for (const std::string& name : names) {
      if (!name.starts_with(stem) || name.size() == stem.size() ||
          name.find_first_not_of("0123456789", stem.size()) != std::string::npos) {
        continue;
      }
      last_numbers_[kind] = std::max(last_numbers_[kind], std::stoll(name.substr(stem.size(), 18)));
      if (kind == waiting) waiting_.push_back(path_in(files_.directory(), name));
    }
  }
}

void LockedCase::clear_away(const FoundFiles& found) const {
  for (const std::string& path : found.resumed) found.renamed.take_back(path);
  // By name, a set's head comes before its members, so that it is never there without them.
  for (const CaseFile& file : found.later) {
    const std::string& path = file.own_path;
    found.renamed.take_back(path);
    if (found.fate == Fate::removed) {
      remove_file(path);
    } else if (file_exists(path)) {
      rename_file(path, free_place_for(files_, path));
    }
  }
  // The job that left the lock may still write to these files, and a link leads into an archive.
  for (const OpenHistory& file : found.overlapping) {
    const std::string& path = file.paths[0];
    found.renamed.take_back(path);
    if (found.fate != Fate::removed) {
      const std::string kept = free_place_for(files_, path);
      std::error_code has_no_links;
      std::filesystem::create_hard_link(path, kept, has_no_links);
      if (has_no_links) replace_by_copy(kept, path);
    }
    if (found.fate != Fate::removed || lock_.was_left() || std::filesystem::is_symlink(path))
      replace_by_copy(path, path);
  }
  for (const std::string& path : found.last_begun) {
    if (lock_.was_left()) replace_by_copy(path, path);
  }
}

// After the highest, so that the numbers tell the order though the user removes some.
std::string LockedCase::next_subfolder(const std::string& kind) {
  return files_.path(fmt::format("{}.{}", kind, ++last_numbers_[kind]));
}

// Also what a killed job has gathered. Returns the folder, or "".
std::string LockedCase::number_gathered(const std::string& kind) {
  if (!file_exists(gathering(files_))) return "";
  std::string folder = next_subfolder(kind);
  sync_path(gathering(files_));
  rename_file(gathering(files_), folder);
  sync_path(files_.directory());
  if (kind == waiting) waiting_.push_back(folder);
  return folder;
}

void LockedCase::set_aside(const Date& date) {
  pointers_.retire(date);
  for (const CaseFile& file : files_.list_sets()) {
    if (!file.temporary && file.date == date)
      rename_file(file.path, free_place_for(files_, file.path));
  }
  log_(Severity::note,
       fmt::format("an earlier run's {} has moved to {}, as a new set takes its name",
                   files_.restart(date), number_gathered(previous)));
}

void LockedCase::release_written() {
  if (waiting_.empty()) return;
  const NameList renamed(files_.name_list());
  std::erase_if(waiting_, [&](const std::string& folder) {
    for (const CaseFile& old : files_.list(folder, list_directory(folder))) {
      if (is_written_again(old, renamed.where_is(path_in(files_.directory(), base_name(old.path)))))
        remove_file(old.path);
    }
    return remove_if_empty(folder);
  });
}

}  // namespace landio
