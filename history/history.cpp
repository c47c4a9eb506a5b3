#include "history/history.hpp"

#include <algorithm>
#include <utility>

#include "core/calendar.hpp"
#include "core/stopwatch.hpp"
#include "history/before_start.hpp"
#include "history/resume/tape_checkpoint.hpp"

namespace landio {

History::History(const HistoryContext& context, TapePlans plans, std::int64_t nstep)
    : context_(context),
      plans_(std::move(plans)),
      sampler_(context.model, context.weights),
      sink_(context, plans_) {
  context.comm.together([&] {
    for (const TapePlan& plan : plans_) {
      const Tape& tape = tapes_.emplace_back(context, plan, sampler_, nstep);
      check_writable(plan, tape.accumulator, tape.days, nstep);
    }
  });
}

void History::resume_files(const std::vector<CaseFile>& files) {
  note_committed();
  for (const Tape& tape : tapes_) {
    if (tape.progress.open) sink_.resume(tape.plan, *tape.progress.open);
    sink_.finish_leftovers(tape.plan, tape.progress.open, files);
  }
}

bool History::may_write(std::optional<std::int64_t> nstep) const {
  return sink_.is_busy() || std::ranges::any_of(plans_, [&](const TapePlan& plan) {
           return nstep && plan.timetable.ends_record(*nstep);
         });
}

void History::prepare(std::int64_t nstep) {
  const Stopwatch watch(context_.bridge.meters.sample);
  for (Tape& tape : tapes_) {
    if (tape.prepare(nstep)) sampler_.ask_again();
  }
  sampler_.prepare();
}

void History::sample(std::int64_t nstep) {
  const Stopwatch watch(context_.bridge.meters.sample);
  for (Tape& tape : tapes_) tape.begin_step(nstep);
  sampler_.sample();
  for (Tape& tape : tapes_) {
    tape.derive();
    if (tape.totals && tape.totals->is_due()) tape.totals->settle();
  }
}

std::vector<std::string> History::step(std::int64_t nstep) {
  sink_.collect();
  sample(nstep);
  std::vector<std::pair<Tape*, Frame>> due;
  for (Tape& tape : tapes_) {
    if (tape.plan.timetable.ends_record(nstep)) due.emplace_back(&tape, Frame{});
  }
  const auto take_frames = [&] {
    const Stopwatch watch(context_.bridge.meters.sample);
    for (auto& [tape, frame] : due) frame = tape->take_frame(nstep);
  };
  if (!due.empty()) context_.comm.together(take_frames);
  std::vector<std::string> written;
  for (auto& [tape, frame] : due) {
    written.insert(written.end(), frame.paths.begin(), frame.paths.end());
    sink_.submit(tape->plan, frame);
    tape->spare = std::move(frame.sums);
  }
  return written;
}

void History::flush() {
  for (Tape& tape : tapes_) {
    if (tape.totals) tape.totals->settle();
  }
  sink_.flush();
}

void History::close() {
  flush();
  for (const Tape& tape : tapes_) {
    // The next job would only expand that one again, so a file of many jobs would cost their
    // square.
    const auto& open = tape.progress.open;
    const bool goes_on = open && in_last_set_.contains(open->paths.front());
    sink_.close(tape.plan, goes_on ? std::nullopt : open);
    if (!goes_on || tape.plan.settings.file_name.empty()) continue;
    context_.log(Severity::note,
                 fmt::format("{} has no final name yet, since a continue run goes on in it; where "
                             "hist_dates ends a tape, its last file is finished",
                             open->paths.front()));
  }
}

void History::note_committed() {
  sink_.unsynced.clear();
  in_last_set_.clear();
  for (const Tape& tape : tapes_) {
    if (tape.progress.open) in_last_set_.insert(tape.progress.open->paths.front());
  }
}

void History::log_unfinished(std::int64_t nstep) const {
  const Clock& clock = context_.model.clock;
  for (const Tape& tape : tapes_) {
    const std::int64_t begin = std::max<std::int64_t>(tape.progress.interval_begin, 0);
    if (begin == nstep) continue;
    context_.log(Severity::note,
                 fmt::format("tape {} has no record of {} to {}, since its interval is unfinished, "
                             "and no restart holds all of it; run to the interval's end, shorten "
                             "hist_nhtfrq, or end with a restart",
                             tape.plan.name, to_text(date_at(clock, begin)),
                             to_text(date_at(clock, nstep))));
  }
}

std::vector<TapeCheckpoint> History::checkpoint(std::int64_t nstep) const {
  std::vector<TapeCheckpoint> parts;
  parts.reserve(tapes_.size());
  for (const Tape& tape : tapes_) {
    parts.push_back(
        describe_tape_checkpoint(tape.plan, tape.accumulator, tape.days, tape.progress, nstep));
  }
  return parts;
}

}  // namespace landio
