#include "restart/sets/overwrite_guard.hpp"

#include <algorithm>
#include <filesystem>

#include "core/errors.hpp"
#include "core/files.hpp"
#include "model/meaning.hpp"
#include "model/tape_files.hpp"
#include "pio_bridge/serial/serial_file.hpp"
#include "restart/seal/seal.hpp"
#include "restart/state/stored_clock.hpp"

namespace landio {

void OverwriteGuard::check_absent(const std::string& path) const {
  if (settings_.overwrite || written_.contains(path) || !file_exists(path)) return;
  fail(ErrorKind::config, "{} exists already; move it away, or set overwrite: true", path);
}

void OverwriteGuard::check_set(const std::string& path) const {
  if (settings_.start_type != StartType::continue_run && !settings_.under_cime) check_absent(path);
}

bool OverwriteGuard::must_set_aside(const std::string& path, const StartPoint& start) const {
  if (written_.contains(path) || !file_exists(path)) return false;
  return is_origin(path, start) || (!start.continues && !settings_.overwrite);
}

void OverwriteGuard::check_lone(const std::string& path, const std::string& origin) const {
  const auto is_of_a_tape = [&](const CaseFile& file) {
    return file.kind != CaseFile::Kind::restart && same_file(path, file.path) &&
           !is_lookalike(file);
  };
  if (pointers_.name(path) || same_file(path, files_.pointer()) || is_complete_set(path) ||
      std::ranges::any_of(files_.list(), is_of_a_tape)) {
    fail(ErrorKind::usage,
         "a restart at {} would replace a checkpoint or a tape's file; choose another name", path);
  }
  if (settings_.use_init_interp && same_file(path, settings_.finidat)) {
    fail(ErrorKind::config, "{} is the file that this run interpolates; choose another name", path);
  }
  // A host may write the same named restart in every job, and interpolate again in a new attempt.
  const bool continues = settings_.start_type == StartType::continue_run;
  bool is_earlier_jobs = false;
  bool is_another_members = false;
  attempt([&] {
    if (!continues && !settings_.use_init_interp) return;
    const SerialFile old(path);
    is_another_members =
        change_in(fact_of_member(settings_), old.schema().attributes()).has_value();
    is_earlier_jobs = is_sealed(old.schema()) &&
                      old.schema().attributes().text("case") == settings_.caseid &&
                      (continues ? std::filesystem::canonical(path).filename() != origin
                                 : read_clock(old).nstep == 0);
  });
  // Even with overwrite, since that member may be about to read it.
  if (is_another_members) {
    fail(ErrorKind::config, "{} is another member's; give each a name of its own, or move it away",
         path);
  }
  if (!is_earlier_jobs) check_absent(path);
}

// Files are renamed one by one, so the set that the pointer names can be written again only if
// its members stay the same.
void OverwriteGuard::protect_pointed_set(const Date& date,
                                         const std::vector<SetMember>& members) const {
  const std::string restart = files_.restart(date);
  if (!pointers_.name(restart) || !is_complete_set(restart)) return;
  for (const SetMember& old : members_of(SerialFile(restart).schema(), restart)) {
    for (const SetMember& member : members) {
      if (member.tape != old.tape || member.header_checksum == old.header_checksum) continue;
      fail(ErrorKind::usage,
           "{} is the last checkpoint, and cannot be replaced safely by one whose tapes differ; "
           "take a step before writing a restart",
           restart);
    }
  }
}

}  // namespace landio
