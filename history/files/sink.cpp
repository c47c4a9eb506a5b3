#include "history/files/sink.hpp"

#include "core/stopwatch.hpp"
#include "core/text.hpp"
#include "decomp/last_resort.hpp"
#include "history/files/time_axis.hpp"
#include "history/remap/remap.hpp"
#include "pio_bridge/compress/compress_files.hpp"

namespace landio {

Sink::Sink(const HistoryContext& context, const TapePlans& plans, bool in_background)
    : context_(context), queue_(in_background) {
  for (const TapePlan& plan : plans) series_.try_emplace(plan.number, context.bridge, plan);
}

void Sink::resume(const TapePlan& plan, const OpenHistory& open) {
  series_.at(plan.number).resume(open);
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

std::vector<std::string> Sink::write(const TapePlan& plan, Frame& frame) {
  TapeWriter& series = series_.at(plan.number);
  auto warnings = plan.tape_grid.regridding ? series.write(remapped(context_.bridge, plan, frame))
                                            : series.write(frame);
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
  series_.at(plan.number).close();
  if (open) compress(plan, open->paths);
}

}  // namespace landio
