#include "restart/sets/later_files.hpp"

#include <algorithm>
#include <map>

#include "core/errors.hpp"
#include "core/files.hpp"

namespace landio {

bool is_origin(const std::string& restart, const StartPoint& start) {
  if (start.continues) return base_name(restart) == start.origin && restart != start.restart;
  return same_file(restart, start.restart);
}

LaterFiles find_later_files(const Settings& settings, const StartPoint& start, const Date& now,
                            const std::vector<std::string>& dated_now,
                            const std::function<bool(const CaseFile&)>& has_series) {
  using Fate = LaterFiles::Fate;
  LaterFiles later{start.continues      ? Fate::waiting
                   : settings.overwrite ? Fate::removed
                                        : Fate::set_aside};
  // To submit a case again is CIME's way to ask for a new run.
  const auto guard = [&](const std::string& path, std::string_view danger) {
    if (later.fate != Fate::set_aside || settings.under_cime) return;
    fail(ErrorKind::config,
         "{} is from an earlier run of this case, and this run could {}; use "
         "start_type: continue, another caseid or output_dir, or overwrite: true",
         path, danger);
  };
  const CaseFiles files(settings);
  std::map<std::pair<int, std::string>, CaseFile> last_begun;  // By tape and field.
  for (const CaseFile& file : files.list()) {
    if (file.temporary) continue;
    const bool is_history = file.kind == CaseFile::Kind::history;
    if (!is_before(now, file.date) && std::ranges::count(dated_now, file.path) == 0) {
      if (is_history) last_begun[{file.tape, file.field}] = file;
    } else if ((later.fate == Fate::set_aside && has_series(file)) || !is_lookalike(file)) {
      guard(file.path, "replace it");
      if (is_history || !is_origin(files.restart(file.date), start)) later.whole.push_back(file);
    }
  }
  for (const auto& [series, file] : last_begun) {
    if (is_lookalike(file)) continue;
    later.last_begun.push_back(file.path);
    if (const auto part = part_until(file.path, now)) {
      guard(file.path, "repeat its later records");
      later.overlapping.push_back(*part);
    }
  }
  return later;
}

}  // namespace landio
