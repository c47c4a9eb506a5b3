#include "restart/sets/pointers.hpp"

#include <filesystem>

#include "config/text/characters.hpp"
#include "core/calendar.hpp"
#include "core/errors.hpp"
#include "core/files.hpp"
#include "core/text.hpp"
#include "restart/sets/restart_set.hpp"

namespace landio {
namespace {

// Empty if the pointer is no good.
std::string target_of(const std::string& pointer) {
  std::string restart;
  if (file_exists(pointer)) attempt([&] { restart = read_pointer(pointer); });
  return restart;
}

// CIME stages and archives every name with "rpointer" in it.
std::string copy_for(const std::string& case_name, const std::string& pointer) {
  return path_in(directory_of(pointer),
                 case_name + "." + replaced(base_name(pointer), "rpointer", "pointer"));
}

// Releases up to 1.1.0 left it under this name.
std::string old_copy_for(const std::string& case_name, const std::string& pointer) {
  return pointer + "." + case_name;
}

}  // namespace

std::string Pointers::dated(const std::string& stamp) const {
  return files_.pointer() + "." + stamp;
}

// The case's own, since cases that share a pointer may run at the same time.
std::string Pointers::temporary() const {
  return temporary_name(copy_for(files_.name(), files_.pointer()));
}

bool Pointers::is_another_cases(const std::string& restart) const {
  const std::string its_case = case_of(restart);
  return !its_case.empty() && its_case != files_.name();
}

std::string Pointers::own(const std::string& pointer) const {
  if (file_exists(pointer) && !is_another_cases(target_of(pointer))) return pointer;
  for (const auto& copy :
       {copy_for(files_.name(), pointer), old_copy_for(files_.name(), pointer)}) {
    if (file_exists(copy)) return copy;
  }
  return pointer;
}

void Pointers::prepare() const {
  make_directories(directory_of(files_.pointer()));
  remove_file(temporary());
  check_can_write(temporary());
  rename_old_copies();
}

void Pointers::rename_old_copies() const {
  const std::string directory = directory_of(files_.pointer());
  for (const std::string& name : list_directory(directory)) {
    if (!name.starts_with(base_name(files_.pointer()) + ".")) continue;
    const std::string path = path_in(directory, name);
    const std::string its_case = case_of(target_of(path));
    const std::string pointer = path.substr(0, path.rfind("." + its_case));
    // Another case of this folder may be renaming it too.
    if (!its_case.empty() && path == old_copy_for(its_case, pointer))
      attempt([&] { rename_file(path, copy_for(its_case, pointer)); });
  }
}

std::string Pointers::set_to_resume() const {
  std::string stamp = settings_.resume_date;
  if (stamp.empty() && only_dated()) {
    for (const CaseFile& file : files_.list_sets()) {
      if (file.kind == CaseFile::Kind::restart && name(file.path)) stamp = file_stamp(file.date);
    }
  }
  const std::string of_the_date = own(dated(stamp));
  const std::string undated = own(files_.pointer());
  // A case that shares the pointers may alone have one of that date.
  const bool is_dated =
      !stamp.empty() && file_exists(of_the_date) &&
      !(is_another_cases(target_of(of_the_date)) && case_of(target_of(undated)) == files_.name());
  return read_pointer(is_dated ? of_the_date : undated);
}

bool Pointers::name(const std::string& restart) const {
  const std::string stamp = std::filesystem::path(restart).stem().extension();
  return same_file(restart, target_of(own(files_.pointer() + (only_dated() ? stamp : ""))));
}

void Pointers::move_to(const std::string& restart, const Date& date, const LogSink& log) const {
  if (settings_.restart_dated_pointers) take(dated(file_stamp(date)), restart, log);
  if (!only_dated()) take(files_.pointer(), restart, log);
}

void Pointers::retire(const Date& date) const {
  for (const std::string& shared : {files_.pointer(), dated(file_stamp(date))}) {
    for (const std::string& pointer : {copy_for(files_.name(), shared), shared}) {
      if (same_file(files_.restart(date), target_of(pointer))) remove_file(pointer);
    }
  }
}

void Pointers::retire_undated() const {
  for (const std::string& pointer : {copy_for(files_.name(), files_.pointer()), files_.pointer()}) {
    if (case_of(target_of(pointer)) == files_.name()) remove_file(pointer);
  }
}

void Pointers::take(const std::string& pointer, const std::string& restart,
                    const LogSink& log) const {
  // A link leads to a reference case that runs elsewhere.
  if (const std::string old = target_of(pointer);
      is_another_cases(old) && file_exists(old) && !std::filesystem::is_symlink(old)) {
    const std::string theirs = copy_for(case_of(old), pointer);
    write(theirs, old);
    log(Severity::note,
        fmt::format("this case takes {} from {}, which can continue from {}{}", pointer,
                    case_of(old), theirs,
                    advice(settings_, "; give each case its own rpntfil or rpntdir", "")));
  }
  if (const std::string copy = copy_for(files_.name(), pointer); file_exists(copy))
    write(copy, restart);
  write(pointer, restart);
}

// Relative to the pointer, so that a run directory can be moved or copied.
void Pointers::write(const std::string& pointer, const std::string& restart) const {
  const auto way = std::filesystem::relative(directory_of(restart), directory_of(pointer));
  std::string line = path_in(way.string(), base_name(restart));
  if (line != trimmed(line)) line.insert(0, "./");
  replace_text(pointer, line + "\n", temporary());
}

}  // namespace landio
