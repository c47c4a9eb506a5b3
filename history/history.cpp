#include "history/history.hpp"

#include <algorithm>
#include <utility>

#include "core/calendar.hpp"
#include "core/errors.hpp"
#include "core/files.hpp"
#include "core/stopwatch.hpp"
#include "core/text.hpp"
#include "decomp/last_resort.hpp"
#include "history/files/part_filled.hpp"
#include "history/files/time_axis.hpp"
#include "history/resume/elm_tapes.hpp"
#include "pio_bridge/parallel/parallel_path.hpp"

namespace landio {
namespace {

// An abandoned job may have left one, if the tape was not configured when the run went past it.
std::optional<OpenHistory> file_that_runs_past(const Date& now, const std::vector<CaseFile>& files,
                                               int tape) {
  const auto last = std::find_if(files.rbegin(), files.rend(), [&](const CaseFile& file) {
    return file.kind == CaseFile::Kind::history && file.tape == tape && !file.temporary &&
           !is_before(now, file.date);
  });
  return last == files.rend() ? std::nullopt : part_until(last->path, now);
}

}  // namespace

History::Tape::Tape(const HistoryContext& context, TapeLayout tape_layout, std::int64_t nstep)
    : layout(std::move(tape_layout)),
      sums(layout.new_sums()),
      progress{.interval_begin = nstep, .last_samples = layout.new_last_samples()},
      writer(context.bridge, layout),
      constants(context.model, context.weights) {
  for (std::size_t c = 0; c < context.constants.size(); ++c) {
    const FieldInfo& info = context.model.catalogue.constants[c];
    if (info.level == Level::gridcell || layout.level_of_constant(info, true) != Level::gridcell)
      continue;
    constants.add(info, context.constants[c], layout.selection(), Level::gridcell,
                  {0, c, {Reduction::Kind::instant}});
  }
}

History::History(const HistoryContext& context, std::vector<TapeLayout> layouts, std::int64_t nstep,
                 bool in_background)
    : context_(context),
      files_(context.model.settings),
      sampler_(context.model, context.weights),
      compressor_(context.comm, context.log),
      queue_(in_background) {
  context.comm.together([&] {
    for (TapeLayout& layout : layouts) {
      const Tape& tape = tapes_.emplace_back(context, std::move(layout), nstep);
      const auto& fields = tape.layout.spec.fields;
      for (std::size_t f = 0; f < fields.size(); ++f) {
        sampler_.add(tape.layout.info(fields[f]), context.fields[fields[f].field],
                     tape.layout.selection(), fields[f].level,
                     {tapes_.size() - 1, f, fields[f].reduction});
      }
      check_writable(tape, nstep);
    }
  });
}

// Finds at start-up what would otherwise fail at the first record or checkpoint.
void History::check_writable(const Tape& tape, std::int64_t nstep) const {
  const TapeLayout& layout = tape.layout;
  const TapeSums constants = layout.new_constants();
  Dataset history = describe_fixed_part(layout, constants, &context_.weights, 0, true);
  add_record(history, layout, tape.sums, {}, 0);
  const FileFormat format = context_.bridge.options().format;
  check_fits(history.schema, format);
  check_fits(describe_tape_checkpoint(layout, tape.sums, tape.progress, nstep + 1).schema, format);
  const Date now = date_at(context_.model.clock, nstep);
  check_parallel_path(temporary_name(files_.history_restart(layout.spec.number, now)));
}

void History::restore(const SavedTape& saved, std::int64_t nstep, Findings& changes) {
  const auto tape = std::find_if(tapes_.begin(), tapes_.end(),
                                 [&](const Tape& t) { return t.layout.spec.number == saved.tape; });
  if (tape == tapes_.end()) {
    context_.log(
        Severity::warning,
        fmt::format("tape {} is no longer configured, so its unfinished interval is dropped",
                    saved.tape));
    if (const auto open = open_history_of(saved.header, files_.directory()))
      dropped_.push_back(*open);
    return;
  }
  tape->is_new = false;
  compare_tape(tape->layout, saved.header, nstep, changes);
  if (changes.errors().empty())
    tape->progress = restore_tape(saved, tape->layout, tape->sums, nstep);
}

void History::take_over(const std::string& restart, std::int64_t nstep) {
  std::vector<ElmTape> found;
  const auto paths = context_.comm.list_from_root([&] {
    found = read_elm_tapes(restart);
    std::vector<std::string> names;
    names.reserve(found.size());
    for (const ElmTape& tape : found) names.push_back(path_in(files_.directory(), tape.file));
    return names;
  });
  const auto records = context_.comm.values_from_root<std::int64_t>([&] {
    std::vector<std::int64_t> counts(found.size());
    std::ranges::transform(found, counts.begin(), &ElmTape::records);
    return counts;
  });
  for (Tape& tape : tapes_) {
    const std::size_t t = tape.layout.spec.number - 1;
    tape.is_new = false;
    if (t >= records.size()) continue;
    tape.progress.has_files = true;
    if (records[t] > 0 && records[t] < tape.layout.spec.settings.records_per_file) {
      tape.progress.open = {paths[t], records[t], nstep};
    }
  }
  context_.log(Severity::note, fmt::format("this run takes over from ELM's own {}", restart));
}

std::vector<std::string> History::files_of_step_zero() const {
  std::vector<std::string> paths;
  for (const Tape& tape : tapes_) {
    const TapeSpec& spec = tape.layout.spec;
    if (!tape.layout.records_step_zero()) continue;
    paths.push_back(files_.history(spec.number, spec.settings, context_.model.clock.start));
  }
  return paths;
}

void History::check_files() const {
  context_.comm.on_root([&] {
    for (const Tape& tape : tapes_) {
      if (tape.progress.open) check_resumable(tape.layout, tape.sums, *tape.progress.open);
    }
  });
}

void History::resume_files(std::int64_t nstep) {
  const Date now = date_at(context_.model.clock, nstep);
  const FileFormat format = context_.bridge.options().format;
  std::vector<CaseFile> found;
  context_.comm.on_root([&] {
    found = files_.list();
    for (const Tape& tape : tapes_) {
      const auto last = tape.progress.open
                            ? tape.progress.open
                            : file_that_runs_past(now, found, tape.layout.spec.number);
      if (last) cut_back(*last, format);
    }
    for (const OpenHistory& open : dropped_) {
      if (!attempt([&] { check_open_history(open); })) cut_back(open, format);
    }
    std::string later;
    for (const CaseFile& file : found) {
      if (!is_before(now, file.date)) continue;
      later += "\n  " + file.path;
      if (file.kind == CaseFile::Kind::history) abandoned_.push_back(file);
    }
    if (later.empty()) return;
    context_.log(
        Severity::warning,
        "these files are from after the restart, and are replaced when the run reaches them:" +
            later);
  });
  for (Tape& tape : tapes_) {
    if (tape.is_new) {
      context_.log(Severity::note,
                   fmt::format("tape {} is new, and starts now", tape.layout.spec.number));
    }
    const auto& open = tape.progress.open;
    if (open) {
      tape.writer.resume(*open);
      unsynced_.insert(open->path);
    }
    if (tape.layout.spec.settings.deflate == 0) continue;
    const auto uncompressed = context_.comm.list_from_root([&] {
      std::vector<std::string> paths;
      for (const CaseFile& file : found) {
        const bool finished = file.kind == CaseFile::Kind::history &&
                              file.tape == tape.layout.spec.number && !is_before(now, file.date) &&
                              !(open && open->path == file.path);
        if (finished && read_at(file.path, 0, 3) == "CDF") paths.push_back(file.path);
      }
      return paths;
    });
    for (const auto& path : uncompressed) compress_later(tape, path);
  }
}

void History::compress_later(const Tape& tape, const std::string& path) {
  const TapeSettings& settings = tape.layout.spec.settings;
  if (settings.deflate == 0) return;
  const auto dt = context_.model.clock.dt;
  const Period period = in_seconds_or_months(settings.period, dt);
  const std::int64_t seconds =
      period.count * (period.unit == Period::Unit::months ? 28 * seconds_per_day : 1);
  constexpr std::int64_t long_enough = 1 << 20;
  const std::int64_t steps = std::clamp<std::int64_t>(seconds / dt.count(), 1, long_enough);
  compressor_.add(path, settings.deflate, steps * std::min(settings.records_per_file, long_enough));
}

TapeSums History::take_constants(Tape& tape) const {
  TapeSums sums = tape.layout.new_constants();
  const Sampler::Turn turn{&sums, true, true};
  tape.constants.sample({&turn, 1}, 0);
  const std::vector<LocalIndex> only_point{0};
  for (std::size_t c = 0; c < sums.size(); ++c) {
    const FieldInfo& info = context_.model.catalogue.constants[c];
    const auto level = tape.layout.level_of_constant(info, !tape.progress.has_files);
    if (level != info.level) continue;
    copy_samples(context_.constants[c],
                 level == Level::global ? only_point : tape.layout.selection()[*level]->members,
                 sums[c]);
  }
  return sums;
}

// If the files now begin at other dates, none replaces these, and their intervals would repeat.
void History::remove_abandoned(int tape, std::int64_t nstep, const std::string& current) {
  const Date now = date_at(context_.model.clock, nstep);
  std::erase_if(abandoned_, [&](const CaseFile& file) {
    if (file.tape != tape || is_before(now, file.date)) return false;
    if (file.path != current) remove_file(file.path);
    return true;
  });
}

Record History::take_record(Tape& tape, std::int64_t nstep) {
  const TapeSpec& spec = tape.layout.spec;
  auto& open = tape.progress.open;
  Record record{{std::exchange(tape.progress.interval_begin, nstep), nstep}, {}};
  // ELM's files hold the weights of their last record.
  if (!spec.settings.gridded && (!open || context_.model.settings.elm_conventions)) {
    record.weights = context_.weights;
  }
  if (!open) {
    open = {files_.history(spec.number, spec.settings, date_at(context_.model.clock, nstep))};
    record.constants = take_constants(tape);
    record.first_file = !std::exchange(tape.progress.has_files, true);
  }
  record.path = open->path;
  remove_abandoned(spec.number, nstep, record.path);
  record.index = open->records++;
  open->last_step = nstep;
  record.fills_file = open->records == spec.settings.records_per_file;
  if (record.fills_file) open.reset();
  record.sums = std::exchange(tape.sums, {});
  return record;
}

void History::submit(Tape& tape, Record record) {
  unsynced_.insert(record.path);
  const auto job = std::make_shared<Record>(std::move(record));
  const auto reports = std::make_shared<std::vector<std::string>>();
  queue_.submit(
      [this, &tape, job, reports] {
        // On the background thread, there is no call of the host's around this.
        *reports = or_abort(context_.comm.handle(), context_.bridge.options().error_timeout.log,
                            [&] { return tape.writer.write(*job); });
        if (!reports->empty() && context_.model.settings.abort_on_nonfinite) {
          throw Error(ErrorKind::nonfinite, joined(*reports, "\n"));
        }
      },
      [this, &tape, job, reports] {
        for (const auto& report : *reports) context_.log(Severity::warning, report);
        if (const auto part = shortfall_of(tape.layout, job->interval); !part.empty()) {
          context_.log(Severity::warning,
                       fmt::format("the first record of {} covers only {}, because the tape began "
                                   "within that interval; weigh it by time_bounds, or leave it out",
                                   job->path, part));
        }
        tape.spare.push_back(std::move(job->sums));
        if (job->fills_file) compress_later(tape, job->path);
      });
}

std::vector<std::string> History::step(std::int64_t nstep) {
  const Clock& clock = context_.model.clock;
  std::vector<Sampler::Turn> turns;
  std::vector<std::pair<Tape*, Record>> due;
  context_.comm.together([&] {
    queue_.collect();
    const Stopwatch watch(context_.bridge.meters.sample);
    for (Tape& tape : tapes_) {
      // The writer keeps a record's sums until it is done, so the next interval may need others.
      if (tape.sums.empty() && tape.spare.empty()) tape.sums = tape.layout.new_sums();
      if (tape.sums.empty()) {
        tape.sums = std::move(tape.spare.back());
        tape.spare.pop_back();
      }
      if (nstep == 0) tape.progress.interval_begin = -1;
      turns.push_back({&tape.sums, tape.progress.interval_begin == nstep - 1,
                       nstep == 0 ? tape.layout.records_step_zero()
                                  : ends_interval(tape.layout.spec.settings.period, clock, nstep),
                       &tape.progress.last_samples});
    }
    sampler_.sample(turns, date_at(clock, nstep).second);
    for (std::size_t t = 0; t < tapes_.size(); ++t) {
      if (turns[t].closes) due.emplace_back(&tapes_[t], take_record(tapes_[t], nstep));
    }
  });
  std::vector<std::string> written;
  for (auto& [tape, record] : due) {
    written.push_back(record.path);
    submit(*tape, std::move(record));
  }
  const bool compresses = std::any_of(tapes_.begin(), tapes_.end(), [](const Tape& tape) {
    return tape.layout.spec.settings.deflate > 0;
  });
  if (!due.empty()) context_.comm.together([&] { queue_.collect(); });
  if (compresses) {
    const Stopwatch watch(context_.bridge.meters.compress);
    compressor_.advance();
  }
  return written;
}

void History::flush() {
  queue_.wait_until_idle();
  context_.comm.together([&] { queue_.collect(); });
}

void History::close() {
  flush();
  for (Tape& tape : tapes_) {
    tape.writer.close();
    if (tape.progress.open) compress_later(tape, tape.progress.open->path);
  }
  const Stopwatch watch(context_.bridge.meters.compress);
  compressor_.finish();
}

std::vector<TapeCheckpoint> History::checkpoint(std::int64_t nstep) const {
  std::vector<TapeCheckpoint> parts;
  parts.reserve(tapes_.size());
  for (const Tape& tape : tapes_) {
    parts.push_back({tape.layout.spec.number,
                     describe_tape_checkpoint(tape.layout, tape.sums, tape.progress, nstep),
                     tape.progress.open ? tape.progress.open->path : ""});
  }
  return parts;
}

}  // namespace landio
