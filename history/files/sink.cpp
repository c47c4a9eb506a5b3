#include "history/files/sink.hpp"

#include <algorithm>
#include <utility>

#include "core/stopwatch.hpp"
#include "core/text.hpp"
#include "history/files/time_axis.hpp"
#include "history/remap/remap.hpp"
#include "pio_bridge/compress/compress_files.hpp"

namespace landio {

Sink::Sink(const HistoryContext& context, const TapePlans& plans) : context_(context) {
  for (const TapePlan& plan : plans) lanes_.try_emplace(plan.name, context.bridge, plan);
}

void Sink::resume(const TapePlan& plan, const OpenHistory& open) {
  lanes_.at(plan.name).writer.resume(open);
  unsynced.insert(open.paths.begin(), open.paths.end());
}

void Sink::warn(const std::vector<std::string>& warnings) const {
  for (const std::string& warning : warnings) context_.log(Severity::warning, warning);
}

void Sink::compress(const TapePlan& plan, const std::vector<std::string>& paths) {
  if (plan.settings.deflate == 0) return;
  const Stopwatch watch(context_.bridge.meters.compress);
  warn(compress_files(context_.bridge.comm(), paths, plan.settings.deflate));
}

// Threads cannot share a file's chunks out without MPI, so the writers take whole files in turn.
void Sink::begin_compression(Lane& lane, const std::vector<std::string>& paths) {
  end_compression(lane);
  lane.has_compression = true;
  std::vector<std::string> own;
  for (const std::string& path : paths) {
    if (context_.bridge.looks_after(next_compressor_)) own.push_back(path);
    next_compressor_ =
        (next_compressor_ + 1) % static_cast<int>(context_.bridge.writer_ranks().size());
  }
  if (own.empty()) return;
  lane.compressing.start([&lane, own, &meter = context_.bridge.meters.compress] {
    const Stopwatch watch(meter);
    lane.warnings = compress_files(Communicator(), own, lane.plan.settings.deflate);
  });
}

void Sink::end_compression(Lane& lane) {
  if (!std::exchange(lane.has_compression, false)) return;
  context_.comm.agree(lane.compressing.wait());
  warn(context_.comm.lines_of_all(std::exchange(lane.warnings, {})));
}

// A tape's files are alike. So it goes back from the latest, and stops where none would shrink, or
// each job of a long run would try them all again.
void Sink::compress_leftovers(const TapePlan& plan, const std::optional<OpenHistory>& open,
                              std::vector<CaseFile> files) {
  std::erase_if(files, [&](const CaseFile& file) {
    return file.kind != CaseFile::Kind::history || file.tape != plan.name ||
           (open && std::ranges::count(open->paths, file.path) > 0);
  });
  std::ranges::sort(files, is_before, &CaseFile::date);
  std::vector<std::string> tried;
  do {
    tried = context_.comm.list_from_root([&] {
      std::vector<std::string> paths;
      if (!tried.empty() && std::ranges::all_of(tried, is_classic)) return paths;
      for (Date date{}; !files.empty() && (paths.empty() || files.back().date == date);
           files.pop_back()) {
        date = files.back().date;
        if (is_classic(files.back().path) && !is_lookalike(files.back()))
          paths.push_back(files.back().path);
      }
      return paths;
    });
    compress(plan, tried);
  } while (!tried.empty());
}

void Sink::submit(const TapePlan& plan, Frame& frame) {
  Lane& lane = lanes_.at(plan.name);
  end_record(lane);
  unsynced.insert(frame.paths.begin(), frame.paths.end());
  std::optional<Frame> on_target;
  if (plan.tape_grid.regridding) on_target = remapped(context_.bridge, plan, frame);
  const auto not_finite = lane.writer.begin_record(on_target ? *on_target : frame);
  lane.has_record = true;
  const Settings& settings = context_.model.settings;
  if (!not_finite.empty() && settings.abort_on_nonfinite) {
    flush();
    throw Error(ErrorKind::nonfinite, joined(not_finite, "\n"));
  }
  if (frame.fills_file && plan.settings.deflate > 0) lane.to_compress = frame.paths;
  if (!settings.pio_async) end_record(lane);
  warn(not_finite);
  if (const auto part = shortfall_of(plan, frame.interval); !part.empty()) {
    warn(
        {fmt::format("the first record of {} covers only {}, because the tape began within that "
                     "interval; weigh it by time_bounds, or leave it out",
                     frame.paths.front(), part)});
  }
}

void Sink::end_record(Lane& lane) {
  if (!std::exchange(lane.has_record, false)) return;
  lane.writer.end_record();
  const auto paths = std::exchange(lane.to_compress, {});
  if (paths.empty()) return;
  // One thread would take minutes over a larger file, and all ranks together take seconds.
  constexpr std::int64_t most_for_a_thread = std::int64_t{4} << 30;
  if (context_.model.settings.pio_async && lane.writer.file_bytes() <= most_for_a_thread)
    return begin_compression(lane, paths);
  compress(lane.plan, paths);
}

bool Sink::is_busy() const {
  return std::ranges::any_of(lanes_, [](const auto& entry) {
    return entry.second.has_record || entry.second.has_compression;
  });
}

void Sink::collect() {
  if (!is_busy()) return;
  std::vector<std::int64_t> still_at_it;
  for (const auto& [name, lane] : lanes_) {
    still_at_it.push_back(lane.compressing.is_running() ? 1 : 0);
    still_at_it.push_back(lane.writer.is_writing() ? 1 : 0);
  }
  context_.comm.sum(still_at_it);
  for (auto next = still_at_it.begin(); auto& [name, lane] : lanes_) {
    const bool is_compressing = *next++ > 0;
    if (!is_compressing) end_compression(lane);
    // A record that fills a file would have to wait for the last one's compression.
    if (*next++ == 0 && (!is_compressing || lane.to_compress.empty())) end_record(lane);
  }
}

void Sink::flush() {
  for (auto& [name, lane] : lanes_) end_record(lane);
  for (auto& [name, lane] : lanes_) end_compression(lane);
}

void Sink::close(const TapePlan& plan, const std::optional<OpenHistory>& open) {
  lanes_.at(plan.name).writer.close();
  if (open) compress(plan, open->paths);
}

}  // namespace landio
