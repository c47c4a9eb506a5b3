#include "tools/next_job.hpp"

#include "core/calendar.hpp"
#include "core/files.hpp"
#include "core/text.hpp"

namespace landio {
namespace {

std::string describe_source(const Settings& settings, const StartPoint& start) {
  if (!start.moment)
    return start.restart.empty() ? "starts cold" : "starts up from " + start.restart;
  const char* verb = settings.start_type == StartType::branch ? "branches" : "continues";
  return fmt::format("{} from {}{} at {}", verb, start.takes_over ? "the model's own " : "",
                     start.restart, describe_moment(*start.moment));
}

}  // namespace

std::string describe_moment(const Moment& moment) {
  return fmt::format("{}, step {} ({} calendar, dt {} s)",
                     to_text(date_at(moment.clock, moment.nstep)), moment.nstep,
                     name_of(moment.clock.calendar), moment.clock.dt.count());
}

std::string describe_progress(const SetMember& tape, const Moment& moment,
                              const std::string& directory) {
  const TapeProgress progress = progress_in(tape.header, directory);
  std::string text = fmt::format("  {}: ", tape_title(tape.tape));
  if (progress.interval_begin != moment.nstep) {
    const Date begin = date_at(moment.clock, std::max<std::int64_t>(progress.interval_begin, 0));
    text += fmt::format("has sums since {}; ", to_text(begin));
  }
  if (!progress.open) return text + "its next record begins a file";
  const auto& paths = progress.open->paths;
  text += fmt::format("its next record is number {} of {}", progress.open->records + 1, paths[0]);
  if (paths.size() > 1) text += " and " + counted(std::ssize(paths) - 1, "other file");
  return text;
}

Lines describe_start(const Settings& settings, const StartPlan& plan) {
  constexpr std::size_t most_shown = 8;
  Lines lines{"The next job " + describe_source(settings, plan.from)};
  for (const auto& [number, tape] : plan.tapes)
    lines.push_back(describe_progress(tape, *plan.from.moment, settings.output_dir));
  const FoundFiles& found = plan.found;
  const std::string_view fate = found.fate == FoundFiles::Fate::removed ? "removes" : "sets aside";
  for (const OpenHistory& file : found.overlapping) {
    const std::string path = found.renamed.where_is(file.paths[0]);
    const std::int64_t records = std::ssize(record_dates(path)) - file.records;
    lines.push_back(fmt::format("  it {} {} of {}", fate, counted(records, "later record"), path));
    if (found.overlapping.size() <= most_shown) continue;
    lines.back() += ", and those of " + counted(std::ssize(found.overlapping) - 1, "other file");
    break;
  }
  std::vector<std::string> names;
  names.reserve(found.later.size());
  for (const CaseFile& file : found.later) names.push_back(base_name(file.path));
  if (!names.empty()) {
    lines.push_back(fmt::format("  it {} {}: {}", fate, counted(std::ssize(names), "later file"),
                                first_few(names)));
  }
  for (const TapeName& name : plan.new_tapes)
    lines.push_back(fmt::format("  {}: is new", tape_title(name)));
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
