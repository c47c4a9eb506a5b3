#include "history/files/sink.hpp"

#include <algorithm>

#include "core/stopwatch.hpp"
#include "core/text.hpp"
#include "decomp/last_resort.hpp"
#include "history/files/time_axis.hpp"
#include "history/remap/remap.hpp"
#include "pio_bridge/compress/compress_files.hpp"

namespace landio {

Sink::Sink(const HistoryContext& context, const TapePlans& plans, bool in_background)
    : context_(context), queue_(in_background) {
  for (const TapePlan& plan : plans) writers_.try_emplace(plan.name, context.bridge, plan);
}

void Sink::resume(const TapePlan& plan, const OpenHistory& open) {
  writers_.at(plan.name).resume(open);
  unsynced.insert(open.paths.begin(), open.paths.end());
}

std::vector<std::string> Sink::compressed(const TapePlan& plan,
                                          const std::vector<std::string>& paths) const {
  if (plan.settings.deflate == 0) return {};
  const Stopwatch watch(context_.bridge.meters.compress);
  return compress_files(context_.bridge.comm(), paths, plan.settings.deflate);
}

void Sink::compress(const TapePlan& plan, const std::vector<std::string>& paths) {
  for (const auto& warning : compressed(plan, paths)) context_.log(Severity::warning, warning);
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

std::vector<std::string> Sink::write(const TapePlan& plan, Frame& frame) {
  std::optional<Frame> on_target;
  if (plan.tape_grid.regridding) on_target = remapped(context_.bridge, plan, frame);
  auto warnings = writers_.at(plan.name).write(on_target ? *on_target : frame);
  if (!warnings.empty() && context_.model.settings.abort_on_nonfinite) {
    throw Error(ErrorKind::nonfinite, joined(warnings, "\n"));
  }
  if (!frame.fills_file) return warnings;
  for (auto& warning : compressed(plan, frame.paths)) warnings.push_back(std::move(warning));
  return warnings;
}

void Sink::submit(const TapePlan& plan, Frame frame, std::vector<TapeSums>& spare) {
  unsynced.insert(frame.paths.begin(), frame.paths.end());
  const auto job = std::make_shared<Frame>(std::move(frame));
  const auto reports = std::make_shared<std::vector<std::string>>();
  queue_.submit(
      [this, &plan, job, reports] {
        // On the background thread, there is no call of the host's around this.
        *reports = or_abort(context_.comm.handle(), context_.bridge.options().error_timeout.log,
                            [&] { return write(plan, *job); });
      },
      [this, &plan, &spare, job, reports] {
        for (const auto& report : *reports) context_.log(Severity::warning, report);
        if (const auto part = shortfall_of(plan, job->interval); !part.empty()) {
          context_.log(Severity::warning,
                       fmt::format("the first record of {} covers only {}, because the tape began "
                                   "within that interval; weigh it by time_bounds, or leave it out",
                                   job->paths.front(), part));
        }
        spare.push_back(std::move(job->sums));
      });
}

void Sink::flush() {
  queue_.wait_until_idle();
  context_.comm.together([&] { collect(); });
}

void Sink::close(const TapePlan& plan, const std::optional<OpenHistory>& open) {
  writers_.at(plan.name).close();
  if (open) compress(plan, open->paths);
}

}  // namespace landio
