#include "restart/sets/overwrite_guard.hpp"

#include <algorithm>
#include <filesystem>

#include "core/errors.hpp"
#include "core/files.hpp"
#include "model/meaning.hpp"
#include "pio_bridge/parallel/parallel_path.hpp"
#include "restart/seal/seal.hpp"
#include "restart/sets/pointers.hpp"

namespace landio {

void check_absent(const Settings& settings, const std::string& path) {
  if (settings.overwrite || !file_exists(path)) return;
  fail(ErrorKind::config, "{} exists already; move it away, or set overwrite: true", path);
}

void check_lone(const Settings& settings, const StartPoint& start, const std::string& path,
                bool is_own) {
  const CaseFiles files(settings);
  const auto is_of_a_tape = [&](const CaseFile& file) {
    return file.kind != CaseFile::Kind::restart && same_file(path, file.path) &&
           !is_lookalike(file);
  };
  if (Pointers(settings).name(path) || same_file(path, files.pointer()) || is_complete_set(path) ||
      std::ranges::any_of(files.list(), is_of_a_tape)) {
    fail(ErrorKind::usage,
         "a restart at {} would replace a checkpoint or a tape's file; choose another name", path);
  }
  if (settings.use_init_interp && same_file(path, settings.finidat)) {
    fail(ErrorKind::config, "{} is the file that this run interpolates; choose another name", path);
  }
  // A host may write the same named restart in every job, and interpolate again in a new attempt.
  bool is_earlier_jobs = false;
  bool is_another_members = false;
  attempt([&] {
    if (!continues(settings) && !settings.use_init_interp) return;
    const SerialFile old(path);
    is_another_members = change_in(fact_of_member(settings), old.schema().attributes()).has_value();
    is_earlier_jobs =
        is_sealed(old.schema()) && old.schema().attributes().text("case") == settings.caseid &&
        (continues(settings) ? std::filesystem::canonical(path).filename() != start.origin
                             : read_clock(old).nstep == 0);
  });
  // Even with overwrite, since that member may be about to read it.
  if (is_another_members) {
    fail(ErrorKind::config, "{} is another member's; give each a name of its own, or move it away",
         path);
  }
  if (!is_earlier_jobs && !is_own) check_absent(settings, path);
}

void check_interp_dest(const Settings& settings, const StartPoint& start) {
  const std::string& dest = settings.finidat_interp_dest;
  if (dest.empty()) return;
  check_lone(settings, start, dest, false);
  check_parallel_path(temporary_name(CaseFiles(settings).own_name_for(dest)));
  const std::string folder = directory_of(dest);
  if (is_directory(folder)) return check_may_write_in(folder);
  // A job makes its output_dir first, but `landio check` does not.
  const auto whole = [](const std::string& path) {
    return (std::filesystem::absolute(path) / "").lexically_normal().string();
  };
  if (whole(settings.output_dir).starts_with(whole(folder))) return;
  fail(ErrorKind::io, "the folder of {} is missing; make it", dest);
}

// Files are renamed one by one, so the set that the pointer names can be written again only if
// its members stay the same.
void protect_pointed_set(const Settings& settings, const std::string& restart,
                         const std::vector<SetMember>& members) {
  std::vector<SetMember> in_place;
  if (Pointers(settings).name(restart)) attempt([&] { in_place = read_members(restart); });
  for (const SetMember& old : in_place) {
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
