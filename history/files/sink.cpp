#include "history/files/sink.hpp"

#include <algorithm>

#include "core/calendar.hpp"
#include "core/stopwatch.hpp"
#include "core/text.hpp"
#include "decomp/last_resort.hpp"
#include "history/files/time_axis.hpp"
#include "history/regroup/remap.hpp"

namespace landio {

Sink::Sink(const HistoryContext& context, const Plan& plan, bool in_background)
    : context_(context), compressor_(context.comm, context.log), queue_(in_background) {
  for (const Stream& stream : plan) {
    series_.try_emplace(stream.number, context.bridge, stream);
    compresses_ = compresses_ || stream.settings.deflate > 0;
  }
}

void Sink::resume(const Stream& stream, const OpenHistory& open) {
  series_.at(stream.number).resume(open);
  unsynced.insert(open.paths.begin(), open.paths.end());
}

void Sink::compress_later(const Stream& stream, const std::vector<std::string>& paths) {
  const TapeSettings& settings = stream.settings;
  if (settings.deflate == 0) return;
  const auto dt = context_.model.clock.dt;
  const Period period = in_seconds_or_months(settings.file_period.value_or(settings.period), dt);
  const std::int64_t periods = settings.file_period ? 1 : settings.records_per_file;
  const std::int64_t seconds =
      period.count * (period.unit == Period::Unit::months ? 28 * seconds_per_day : 1);
  constexpr std::int64_t long_enough = 1 << 20;
  const std::int64_t steps = std::clamp<std::int64_t>(seconds / dt.count(), 1, long_enough);
  compressor_.add(paths, settings.deflate, steps * std::min(periods, long_enough));
}

void Sink::submit(const Stream& stream, Frame frame, std::vector<TapeSums>& spare) {
  unsynced.insert(frame.paths.begin(), frame.paths.end());
  const auto job = std::make_shared<Frame>(std::move(frame));
  const auto reports = std::make_shared<std::vector<std::string>>();
  queue_.submit(
      [this, &stream, job, reports] {
        // On the background thread, there is no call of the host's around this.
        *reports =
            or_abort(context_.comm.handle(), context_.bridge.options().error_timeout.log, [&] {
              FileSeries& series = series_.at(stream.number);
              if (!stream.footprint.regridding) return series.write(*job);
              return series.write(remapped(context_.bridge, stream, *job));
            });
        if (!reports->empty() && context_.model.settings.abort_on_nonfinite) {
          throw Error(ErrorKind::nonfinite, joined(*reports, "\n"));
        }
      },
      [this, &stream, &spare, job, reports] {
        for (const auto& report : *reports) context_.log(Severity::warning, report);
        if (const auto part = shortfall_of(stream, job->interval); !part.empty()) {
          context_.log(Severity::warning,
                       fmt::format("the first record of {} covers only {}, because the tape began "
                                   "within that interval; weigh it by time_bounds, or leave it out",
                                   job->paths.front(), part));
        }
        spare.push_back(std::move(job->sums));
        if (job->fills_file) compress_later(stream, job->paths);
      });
}

void Sink::compress() {
  if (!compresses_) return;
  const Stopwatch watch(context_.bridge.meters.compress);
  compressor_.advance();
}

void Sink::flush() {
  queue_.wait_until_idle();
  context_.comm.together([&] { collect(); });
}

void Sink::close(const Stream& stream, const std::optional<OpenHistory>& open) {
  series_.at(stream.number).close();
  if (open) compress_later(stream, open->paths);
}

void Sink::finish_compression() {
  const Stopwatch watch(context_.bridge.meters.compress);
  compressor_.finish();
}

}  // namespace landio
