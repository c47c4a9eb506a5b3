// The sub-commands that write a gridded record.

#include "bench/commands.hpp"
#include "bench/floors.hpp"
#include "bench/host.hpp"
#include "bench/peer.hpp"
#include "core/errors.hpp"

namespace landio::bench {

void measure_write(const Bench& bench, Report& report) {
  Model model = gridcell_model(bench);
  Model trial(bench, model.land, model.depth, for_trial(model.fields, model.record_bytes()));
  std::vector<Entry> entries{
      {"landio",
       [&](const Choice& choice, Size size) {
         return std::make_unique<Tape>(bench, size == Size::full ? model : trial,
                                       Tape::Span::writing, choice, Tape::Expected{});
       },
       landio_knobs(bench)},
      write_floor(bench, model.record_bytes(), trial.record_bytes(), Sync::no)};
#ifdef LANDIO_BENCH_PEER
  entries.push_back(peer_write(bench, model, trial, Role::history));
#endif
  compete(bench, entries, report, model.record_bytes());
  report.set_text("method",
                  "Seconds for one record, create to close. landio: the step that writes it, less "
                  "that step's sampling. floor: pwrite of the fields' bytes.");
  model.describe(report.section("workload"));
}

void measure_split(const Bench& bench, Report& report) {
  Model model = gridcell_model(bench);
  compete(bench,
          {tape_entry("landio", bench, model, Tape::Span::writing, {{"hist_split", "true"}}),
           tape_entry("unsplit", bench, model, Tape::Span::writing)},
          report, model.record_bytes());
  report.set_text("method",
                  "Seconds for one record, create to close, less sampling, with hist_split and "
                  "without.");
  model.describe(report.section("workload"));
}

void measure_async(const Bench& bench, Report& report) {
  int level = MPI_THREAD_SINGLE;
  MPI_Query_thread(&level);
  if (level != MPI_THREAD_MULTIPLE) {
    fail(ErrorKind::usage, "pio_async needs MPI_THREAD_MULTIPLE, which this MPI does not give.");
  }
  Model model = gridcell_model(bench);
  compete(bench,
          {tape_entry("landio", bench, model, Tape::Span::writing, {{"pio_async", "true"}}),
           tape_entry("synchronous", bench, model, Tape::Span::writing)},
          report);
  report.set_text("method",
                  "Seconds that the host waits for one record, less sampling, with pio_async and "
                  "without. The queue is empty beforehand.");
  model.describe(report.section("workload"));
}

void measure_scale(const Bench& bench, Report& report) {
  constexpr int factor = 10;
  const Land land = land_of(bench);
  if (land.is_large()) {
    fail(ErrorKind::usage, "ten times {} cells would take too much memory; give a smaller grid.",
         land.ids.size());
  }
  Model model(bench, land, Depth::cells_only, history_fields(bench));
  Model more_cells(bench, refined(land, factor), model.depth, model.fields);
  Model more_fields(bench, land, model.depth, repeated(model.fields, factor));
  const auto entries = [&](Tape::Span span) {
    return std::vector{tape_entry("landio", bench, model, span),
                       tape_entry("ten_times_cells", bench, more_cells, span),
                       tape_entry("ten_times_fields", bench, more_fields, span)};
  };
  compete(bench, entries(Tape::Span::writing), report, more_cells.record_bytes());
  compete(bench, entries(Tape::Span::set_up), report.section("set_up"));
  report.set_text("method",
                  "Seconds to write one record, less sampling. set_up: from making the Recorder to "
                  "the end of start().");
  model.describe(report.section("workload"));
}

}  // namespace landio::bench
