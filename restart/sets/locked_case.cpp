#include "restart/sets/locked_case.hpp"

#include "core/errors.hpp"
#include "restart/sets/pointers.hpp"

namespace landio {

LockedCase::LockedCase(const Settings& settings, const LogSink& log)
    : settings_(settings), log_(log) {
  make_directories(files_.directory());
  if (lock_.emplace(files_.lock()).is_enforced()) return;
  log(Severity::warning,
      fmt::format("the file system of {} has no locks, so a second job of this case would not be "
                  "refused, and would damage its files; start none",
                  files_.directory()));
}

void LockedCase::clean_up(const Date& now, const std::string& resumed_restart) const {
  remove_file(temporary_name(files_.lock()));
  check_can_write(temporary_name(files_.lock()));
  const Pointers pointers(settings_);
  pointers.prepare();
  const bool continues = settings_.start_type == StartType::continue_run;
  if (continues && !pointers.name(resumed_restart)) pointers.move_to(resumed_restart, now, log_);
  const auto found = files_.list();
  for (const CaseFile& file : found) {
    const std::string restart = files_.restart(file.date);
    // A commit that was killed between its renames leaves members without their head.
    if (file.kind == CaseFile::Kind::history_restart && !file_exists(restart) &&
        file_exists(temporary_name(restart))) {
      remove_file(file.path);
    }
    if (!continues && file.kind == CaseFile::Kind::restart && is_before(now, file.date))
      pointers.retire(file.date);
  }
  for (const CaseFile& file : found) {
    if (file.temporary) remove_file(file.path);
  }
}

}  // namespace landio
