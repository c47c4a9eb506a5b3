#include <algorithm>

#include "bench/checks.hpp"
#include "bench/commands.hpp"
#include "bench/host.hpp"
#include "bench/memory_meter.hpp"
#include "bench/plain_loop.hpp"

namespace landio::bench {

void measure_memory(const Bench& bench, Report& report) {
  constexpr double accumulator_bytes = sizeof(double) + sizeof(std::int32_t);
  constexpr double float_tolerance = 1e-7;
  Model model = subgrid_model(bench);
  const Folder folder(bench);

  const MemoryMeter meter;
  Recorder recorder = start_recorder(bench, model, Role::history, folder, record_every(2));
  recorder.step(1);
  const double held = meter.now();
  recorder.write_restart();
  recorder.step(2);
  recorder.close();
  const double peak = meter.peak();

  PlainLoop reference(model);
  reference.sample();
  check_means(bench, model, model.fields, folder.file_named(".h0."), reference.means(),
              float_tolerance);

  const double accumulators =
      accumulator_bytes *
      static_cast<double>(planes_of(model.fields) * model.levels[Level::gridcell].size());
  // Accumulators smaller than their allowance must not hide buffers.
  report.set_number("landio", bench.largest(peak - std::min(accumulators, held)));
  Report& details = report.section("details").section("landio");
  details.set_number("peak_bytes", bench.largest(peak));
  details.set_number("accumulator_bytes", bench.largest(accumulators));
  details.set_number("held_after_first_sample_bytes", bench.largest(held));
  details.set_true("checked");
  report.set_text("method",
                  "Bytes: the largest peak growth of a rank's resident memory through set-up, a "
                  "verified restart in mid-interval and a record, less 12 per output value, or "
                  "less all that is held after the first sample if that is smaller.");
  model.describe(report.section("workload"));
}

}  // namespace landio::bench
