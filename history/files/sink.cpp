#include "history/files/sink.hpp"

#include <algorithm>
#include <utility>

#include "core/files.hpp"
#include "core/stopwatch.hpp"
#include "core/text.hpp"
#include "history/files/final_names.hpp"
#include "history/files/time_axis.hpp"
#include "history/remap/remap.hpp"
#include "pio_bridge/compress/compress_files.hpp"

namespace landio {
namespace {

// An archive wants all of its files in one format, so those with final names need not shrink.
std::vector<std::string> compressed(const Communicator& comm, const std::vector<std::string>& paths,
                                    const TapeSettings& tape) {
  return compress_files(comm, paths, tape.deflate, tape.file_name.empty());
}

}  // namespace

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

bool Sink::compress(const TapePlan& plan, const std::vector<std::string>& paths) {
  if (plan.settings.deflate == 0) return true;
  const Stopwatch watch(context_.bridge.meters.compress);
  const auto warnings = compressed(context_.bridge.comm(), paths, plan.settings);
  warn(warnings);
  return warnings.empty();
}

// A file under its final name never changes, so one whose compression failed waits for the next
// job.
void Sink::give_names(const TapePlan& plan, const std::vector<std::string>& paths,
                      bool all_compressed) {
  if (plan.settings.file_name.empty() || paths.empty()) return;
  const Stopwatch watch(context_.bridge.meters.write);
  const auto moves = context_.comm.list_from_root([&] {
    std::vector<std::string> ready = paths;
    if (!all_compressed) std::erase_if(ready, is_classic);
    std::vector<std::string> warnings;
    const auto places = give_final_names(plan, ready, warnings);
    warn(warnings);
    std::vector<std::string> pairs;
    for (std::size_t p = 0; p < ready.size(); ++p) {
      if (places[p] != ready[p]) pairs.insert(pairs.end(), {ready[p], places[p]});
    }
    return pairs;
  });
  for (std::size_t m = 0; m < moves.size(); m += 2) {
    renamed[moves[m]] = moves[m + 1];
    unsynced.erase(moves[m]);
    const std::string top = directory_of(moves[m]);
    for (std::string path = moves[m + 1]; path != top && unsynced.insert(path).second;)
      path = directory_of(path);
  }
}

// Threads cannot share a file's chunks out without MPI, so the writers take whole files in turn.
void Sink::begin_compression(Lane& lane, const std::vector<std::string>& paths) {
  end_compression(lane);
  lane.in_compression = paths;
  std::vector<std::string> own;
  for (const std::string& path : paths) {
    if (context_.bridge.looks_after(next_compressor_)) own.push_back(path);
    next_compressor_ =
        (next_compressor_ + 1) % static_cast<int>(context_.bridge.writer_ranks().size());
  }
  if (own.empty()) return;
  lane.compressing.start([&lane, own, &meter = context_.bridge.meters.compress] {
    const Stopwatch watch(meter);
    lane.warnings = compressed(Communicator(), own, lane.plan.settings);
  });
}

void Sink::end_compression(Lane& lane) {
  const auto paths = std::exchange(lane.in_compression, {});
  if (paths.empty()) return;
  context_.comm.agree(lane.compressing.wait());
  const auto warnings = context_.comm.lines_of_all(std::exchange(lane.warnings, {}));
  warn(warnings);
  give_names(lane.plan, paths, warnings.empty());
}

// Files from before the pattern was set lack its attributes too, and so keep their names.
void Sink::finish_leftovers(const TapePlan& plan, const std::optional<OpenHistory>& open,
                            std::vector<CaseFile> files) {
  std::erase_if(files, [&](const CaseFile& file) {
    return file.kind != CaseFile::Kind::history || file.tape != plan.name ||
           (open && std::ranges::count(open->paths, file.path) > 0);
  });
  const bool all_compressed = plan.settings.deflate == 0 || compress_leftovers(plan, files);
  if (plan.settings.file_name.empty()) return;
  const auto unnamed = context_.comm.list_from_root([&] {
    std::vector<std::string> paths;
    for (const CaseFile& file : files) {
      if (own_name_in(file.path) == base_name(file.path)) paths.push_back(file.path);
    }
    return paths;
  });
  give_names(plan, unnamed, all_compressed);
}

// A tape's files are alike. So it goes back from the latest, and stops where none would shrink, or
// each job of a long run would try them all again.
bool Sink::compress_leftovers(const TapePlan& plan, std::vector<CaseFile> files) {
  std::ranges::sort(files, is_before, &CaseFile::date);
  bool all_compressed = true;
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
    all_compressed = compress(plan, tried) && all_compressed;
  } while (!tried.empty());
  return all_compressed;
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
  if (frame.fills_file) lane.to_finish = frame.paths;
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
  const auto paths = std::exchange(lane.to_finish, {});
  if (paths.empty()) return;
  // One thread would take minutes over a larger file, and all ranks together take seconds.
  constexpr std::int64_t most_for_a_thread = std::int64_t{4} << 30;
  if (context_.model.settings.pio_async && lane.plan.settings.deflate > 0 &&
      lane.writer.file_bytes() <= most_for_a_thread)
    return begin_compression(lane, paths);
  give_names(lane.plan, paths, compress(lane.plan, paths));
}

bool Sink::is_busy() const {
  return std::ranges::any_of(lanes_, [](const auto& entry) {
    return entry.second.has_record || !entry.second.in_compression.empty();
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
    if (*next++ == 0 && (!is_compressing || lane.to_finish.empty())) end_record(lane);
  }
}

void Sink::flush() {
  for (auto& [name, lane] : lanes_) end_record(lane);
  for (auto& [name, lane] : lanes_) end_compression(lane);
}

void Sink::close(const TapePlan& plan, const std::optional<OpenHistory>& open) {
  lanes_.at(plan.name).writer.close();
  if (open) give_names(plan, open->paths, compress(plan, open->paths));
}

}  // namespace landio
