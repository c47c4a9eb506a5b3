#include "restart/sets/subfolders.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>

#include "core/files.hpp"
#include "model/tape_files.hpp"

namespace landio {
namespace {

// CIME's archiver takes any name with ".elm.e" or ".elm.h" for a history file.
std::string_view word_of(Subfolders::Kind kind) {
  return kind == Subfolders::Kind::previous ? "previous" : "waiting";
}

bool is_written_again(const CaseFile& old, const std::string& path) {
  if (!file_exists(path)) return false;
  if (old.kind != CaseFile::Kind::history) return true;
  const std::vector<Date> dates = record_dates(path);
  return !dates.empty() && !part_until(old.path, dates.back());
}

}  // namespace

std::string Subfolders::gathering() const {
  std::string folder = temporary_name(files_.path("aside"));
  make_directories(folder);
  return folder;
}

void Subfolders::move_in(const std::string& path) const {
  const std::string kept = path_in(gathering(), base_name(path));
  remove_file(kept);  // A killed job may have left a link to it, onto which renaming does nothing.
  rename_file(path, kept);
}

void Subfolders::link_in(const std::string& path) const {
  const std::string kept = path_in(gathering(), base_name(path));
  remove_file(kept);
  std::error_code has_no_links;
  std::filesystem::create_hard_link(path, kept, has_no_links);
  if (has_no_links) replace_by_copy(kept, path);
}

std::vector<std::string> Subfolders::existing(Kind kind) const {
  const std::string stem = fmt::format("{}.{}.", files_.name(), word_of(kind));
  std::vector<std::string> folders;
  for (const std::string& name : list_directory(files_.directory())) {
    if (name.starts_with(stem) && name.size() > stem.size() &&
        name.find_first_not_of("0123456789", stem.size()) == std::string::npos) {
      folders.push_back(path_in(files_.directory(), name));
    }
  }
  return folders;
}

// After the highest, so that the numbers tell the order though the user removes some.
std::string Subfolders::next_name(Kind kind) const {
  long long last = 0;
  for (const std::string& folder : existing(kind))
    last = std::max(last, std::stoll(folder.substr(folder.rfind('.') + 1, 18)));
  return files_.path(fmt::format("{}.{}", word_of(kind), last + 1));
}

std::string Subfolders::finish(Kind kind) {
  if (!file_exists(temporary_name(files_.path("aside")))) return "";
  std::string folder = next_name(kind);
  sync_path(gathering());
  rename_file(gathering(), folder);
  sync_path(files_.directory());
  return folder;
}

void Subfolders::adopt_waiting(bool is_same_run) {
  waiting_ = existing(Kind::waiting);
  if (is_same_run) return;
  for (const std::string& folder : waiting_) rename_file(folder, next_name(Kind::previous));
  waiting_.clear();
}

void Subfolders::release_written() {
  std::erase_if(waiting_, [&](const std::string& folder) {
    for (const CaseFile& old : files_.list(folder)) {
      if (is_written_again(old, path_in(files_.directory(), base_name(old.path))))
        remove_file(old.path);
    }
    std::error_code is_not_empty;
    return std::filesystem::remove(folder, is_not_empty);
  });
}

}  // namespace landio
