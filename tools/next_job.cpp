#include "tools/next_job.hpp"

#include "core/calendar.hpp"
#include "core/files.hpp"
#include "core/text.hpp"
#include "history/resume/elm_tapes.hpp"
#include "history/resume/tape_checkpoint.hpp"
#include "restart/sets/pointers.hpp"

namespace landio {
namespace {

std::string describe_source(const Settings& settings, const StartPoint& start) {
  if (!start.moment)
    return start.restart.empty() ? "starts cold" : "starts up from " + start.restart;
  const char* verb = settings.start_type == StartType::branch ? "branches" : "continues";
  return fmt::format("{} from {}{} at {}", verb, start.takes_over ? "ELM's own " : "",
                     start.restart, describe_moment(*start.moment));
}

}  // namespace

FoundTapes tapes_of_set(const Settings& settings, const StartPoint& start) {
  FoundTapes tapes;
  if (start.takes_over) {
    const std::int64_t nstep = start.moment->nstep;
    int number = 0;
    for (const OpenHistory& file : read_elm_tapes(start.restart)) {
      TapeProgress& progress = tapes[++number].progress = {nstep};
      if (file.records == 0) continue;
      progress.open = {{path_in(settings.output_dir, file.paths[0])}, file.records, nstep};
    }
    return tapes;
  }
  for (const SetMember& member : members_of(SerialFile(start.restart).schema(), start.restart)) {
    const SerialFile file(member.path);
    check_member(member, file.schema());
    tapes[member.tape] = {progress_in(file.schema(), settings.output_dir), member.path,
                          file.schema()};
  }
  return tapes;
}

std::string describe_moment(const Moment& moment) {
  return fmt::format("{}, step {} ({} calendar, dt {} s)",
                     to_text(date_at(moment.clock, moment.nstep)), moment.nstep,
                     name_of(moment.clock.calendar), moment.clock.dt.count());
}

std::string describe_progress(const TapeProgress& progress, const Moment& moment) {
  std::string text;
  if (progress.interval_begin != moment.nstep) {
    const Date begin = date_at(moment.clock, std::max<std::int64_t>(progress.interval_begin, 0));
    text = fmt::format("has sums since {}; ", to_text(begin));
  }
  if (!progress.open) return text + "its next record begins a file";
  const auto& paths = progress.open->paths;
  text += fmt::format("its next record is number {} of {}", progress.open->records + 1, paths[0]);
  if (paths.size() > 1) text += " and " + counted(std::ssize(paths) - 1, "other file");
  return text;
}

Lines describe_start(const Settings& settings, const StartPoint& start, const FoundTapes& tapes,
                     const LaterFiles& later) {
  constexpr std::size_t most_shown = 8;
  Lines lines{"The next job " + describe_source(settings, start)};
  for (const auto& [number, tape] : tapes) {
    lines.push_back(fmt::format("  {}: {}", tape_title(number),
                                describe_progress(tape.progress, *start.moment)));
  }
  const std::string_view fate = later.fate == LaterFiles::Fate::removed ? "removes" : "sets aside";
  for (const OpenHistory& file : later.overlapping) {
    const std::int64_t records = std::ssize(record_dates(file.paths[0])) - file.records;
    lines.push_back(
        fmt::format("  it {} {} of {}", fate, counted(records, "later record"), file.paths[0]));
    if (later.overlapping.size() <= most_shown) continue;
    lines.back() += ", and those of " + counted(std::ssize(later.overlapping) - 1, "other file");
    break;
  }
  std::vector<std::string> names;
  names.reserve(later.whole.size());
  for (const CaseFile& file : later.whole) names.push_back(base_name(file.path));
  if (!names.empty()) {
    lines.push_back(fmt::format("  it {} {}: {}", fate, counted(std::ssize(names), "later file"),
                                first_few(names)));
  }
  return lines;
}

void despite_running_job(const Settings& settings, const std::function<bool()>& look) {
  const auto pointed = [&] {
    std::string restart;
    attempt([&] { restart = Pointers(settings).set_to_resume(); });
    return restart;
  };
  constexpr int most_looks = 20;
  for (int looks = 0; looks < most_looks; ++looks) {
    const std::string before = pointed();
    if (look() || pointed() == before) return;
  }
}

}  // namespace landio
