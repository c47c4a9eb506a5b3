#include "recorder/start_plan.hpp"

#include <algorithm>
#include <limits>
#include <set>
#include <utility>

#include "core/files.hpp"
#include "history/files/final_names.hpp"
#include "history/plan/spans.hpp"
#include "history/resume/models_tapes.hpp"
#include "history/resume/part_filled.hpp"
#include "history/resume/tape_checkpoint.hpp"

namespace landio {
namespace {

// Whether a split tape has files with that one's tape and field in their names.
bool has_series(const TapePlans& plans, const CaseFile& file) {
  const TapePlan* plan = find_tape(plans, file.tape);
  return plan != nullptr && plan->settings.split &&
         std::ranges::any_of(plan->fields(),
                             [&](const Product& p) { return p.variable.name == file.field; });
}

// A tape names its files in its own zone. Gives those for which that matters their dates in UTC.
// Returns the earlier ones whose names a tape could yet take, since its zone is not theirs.
std::set<std::string> date_in_utc(std::vector<CaseFile>& files, const Moment& moment,
                                  const TapePlans& plans) {
  const Date now = date_at(moment.clock, moment.nstep);
  const Date yesterday = add_seconds(moment.clock.calendar, now, -seconds_per_day);
  const Date tomorrow = add_seconds(moment.clock.calendar, now, seconds_per_day);
  std::set<std::string> in_the_way;
  for (CaseFile& file : files) {
    if (file.kind != CaseFile::Kind::history || file.temporary || is_before(file.date, yesterday) ||
        is_before(tomorrow, file.date)) {
      continue;
    }
    const Date named = std::exchange(file.date, utc_date_of(file));
    const TapePlan* plan = find_tape(plans, file.tape);
    if (plan != nullptr && !is_before(now, file.date) &&
        is_before(date_at(plan->clock, moment.nstep), named) && !is_lookalike(file)) {
      in_the_way.insert(file.path);
    }
  }
  return in_the_way;
}

// `retaken` has the files that the job could write again though they are not later.
void find_later_files(const Settings& settings, const TapePlans& plans,
                      const std::set<std::string>& retaken, StartPlan& start) {
  using Fate = FoundFiles::Fate;
  const CaseFiles files(settings);
  FoundFiles& found = start.found;
  found.fate = continues(settings)  ? Fate::waiting
               : settings.overwrite ? Fate::removed
                                    : Fate::set_aside;
  // To submit a case again is CIME's way to ask for a new run.
  const auto guard = [&](const std::string& path, std::string_view danger) {
    if (found.fate != Fate::set_aside || settings.under_cime) return;
    fail(ErrorKind::config,
         "{} is from an earlier run of this case, and this run could {}; use "
         "start_type: continue, another caseid or output_dir, or overwrite: true",
         path, danger);
  };
  std::map<std::pair<TapeName, std::string>, CaseFile> last_begun;  // By tape and field.
  for (const CaseFile& file : found.files) {
    if (file.temporary) continue;
    const bool is_history = file.kind == CaseFile::Kind::history;
    if (!is_before(start.now, file.date) && !retaken.contains(file.path) &&
        !retaken.contains(file.own_path)) {
      if (is_history) last_begun[{file.tape, file.field}] = file;
    } else if ((found.fate == Fate::set_aside && file.path == file.own_path &&
                has_series(plans, file)) ||
               !is_lookalike(file)) {
      guard(file.path, "replace it");
      if (is_history || !is_origin(settings, start.from, files.restart(file.date)))
        found.later.push_back(file);
    }
  }
  for (const auto& [series, file] : last_begun) {
    if (is_lookalike(file)) continue;
    const auto part = part_until(file.path, start.now);
    if (part) {
      guard(file.path, "repeat its later records");
      found.overlapping.push_back({{file.own_path}, part->records});
    } else if (file.path == file.own_path) {
      found.last_begun.push_back(file.path);
    }
  }
}

// Says at once what would otherwise show when the run's first files are full.
void check_first_names_are_free(const Settings& settings, const TapePlans& plans,
                                const StartPlan& start, std::int64_t nstep) {
  std::set<std::string> cleared;
  const NameList& renamed = start.found.renamed;
  for (const CaseFile& file : start.found.later) cleared.insert(renamed.final_path(file.own_path));
  for (const OpenHistory& file : start.found.overlapping)
    cleared.insert(renamed.final_path(file.paths[0]));
  for (const TapePlan& plan : plans) {
    const Timetable& times = plan.timetable;
    const std::int64_t begin = start.from.moment ? std::max(nstep, times.origin()) : times.origin();
    const std::vector<std::string> paths = final_paths(plan, begin);
    for (std::size_t s = 0; s < paths.size(); ++s) {
      if (!file_exists(paths[s]) || cleared.contains(paths[s])) continue;
      const std::int64_t first = times.nth(1, begin, std::numeric_limits<std::int32_t>::max());
      if (may_replace(settings, paths[s], plan.files_at(first)[s])) continue;
      fail(ErrorKind::config,
           "{} exists already, and is not among this case's files; move it away, or change "
           "hist_file_name({}) or output_dir",
           paths[s], plan.name.number);
    }
  }
}

std::vector<SetMember> saved_tapes(const StartPoint& from, const TapePlans& plans) {
  if (!from.takes_over) return read_members(from.restart);
  std::vector<SetMember> tapes;
  for (auto& [name, header] : read_models_tapes(from.restart, from.moment->nstep, plans))
    tapes.push_back({name, "", "", std::move(header)});
  return tapes;
}

}  // namespace

StartPlan plan_start(const Settings& settings, const StartPoint& from, const Moment& moment,
                     const TapePlans& plans, Known known, Findings& findings) {
  StartPlan start{from, date_at(moment.clock, moment.nstep)};
  start.found.names = list_directory(settings.output_dir);
  start.found.files = CaseFiles(settings).list();
  start.found.renamed = NameList(CaseFiles(settings).name_list());
  std::set<std::string> retaken = date_in_utc(start.found.files, moment, plans);
  for (const TapePlan& plan : plans) {
    if (from.moment || !plan.timetable.ends_record(0)) continue;
    for (const auto& path : plan.files_at(0)) retaken.insert(path);
  }
  find_later_files(settings, plans, retaken, start);
  if (!continues(settings)) {
    check_first_names_are_free(settings, plans, start, moment.nstep);
    return start;
  }
  std::vector<SetMember> saved;
  with_advice_on_sets(settings, from.restart, [&] { saved = saved_tapes(from, plans); });
  for (const SetMember& tape : saved) {
    const TapePlan* plan = find_tape(plans, tape.tape);
    if (plan == nullptr && known > Known::nothing) {
      findings.warn("", fmt::format("tape {} is no longer configured, so its unfinished interval "
                                    "is dropped",
                                    tape.tape));
      continue;
    }
    start.tapes[tape.tape] = tape;
    if (plan != nullptr && !from.takes_over)
      compare_tape(*plan, tape.header, moment.nstep, known >= Known::fields, findings);
  }
  for (const TapePlan& plan : plans) {
    // Without the fields, it is not known which parts a tape has.
    if (start.tapes.contains(plan.name) || (known < Known::fields && plan.name.suffix != 0))
      continue;
    check_span_end(plan, false, findings);
    start.new_tapes.push_back(plan.name);
  }
  // Among the waiting files, it would be removed once its name was taken.
  if (!retaken.empty() && findings.errors().empty()) {
    findings.error("", fmt::format("{} is of another hist_utc_offset, and its tape could now take "
                                   "its name; move it away, or give the tape another number",
                                   *retaken.begin()));
  }
  for (const auto& [name, tape] : start.tapes) {
    auto open = progress_in(tape.header, settings.output_dir).open;
    if (!open || !findings.errors().empty()) continue;
    std::ranges::copy(open->paths, std::back_inserter(start.found.resumed));
    open = where_now(*open, start.found.renamed);
    // A tool only estimates how many points the vectors of some cells have.
    const TapePlan* plan = find_tape(plans, name);
    const bool knows_shapes =
        known == Known::everything ||
        (known == Known::grid && (plan->settings.gridded || !plan->tape_grid.subset));
    knows_shapes ? check_resumable(*plan, *open) : check_open_history(*open);
  }
  return start;
}

}  // namespace landio
