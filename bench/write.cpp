// The sub-commands that write a gridded record.

#include "bench/checks.hpp"
#include "bench/commands.hpp"
#include "bench/floors.hpp"
#include "bench/host.hpp"
#include "bench/peer.hpp"

namespace landio::bench {
namespace {

// A host that keeps its core busy after each record, for longer than a slow disk takes over it.
class BusyHost : public Contender {
 public:
  BusyHost(const Bench& bench, Model& model, const Choice& settings, std::int64_t interval)
      : bench_(bench),
        model_(model),
        folder_(bench),
        recorder_(start_recorder(bench, model, Role::history, folder_,
                                 with(settings, record_every(interval)))) {}

  double run() override {
    return bench_.seconds_in([&] {
      recorder_.step(recorder_.nstep() + 1);
      // Each takes a few cycles, and needs the one before.
      for (auto left = 4 * model_.record_bytes() / bench_.comm().size(); left > 0; --left)
        state_ = state_ * 0.999 + 1;
      recorder_.flush();
    });
  }

  void check(Report& /*details*/) override {
    if (!recorder_.files().empty()) check_record(bench_, model_, folder_.file_named(".h0."));
  }
  void clean() override { folder_.clear(); }

 private:
  const Bench& bench_;
  Model& model_;
  Folder folder_;
  Recorder recorder_;
  volatile double state_ = 0;
};

}  // namespace

void measure_write(const Bench& bench, Report& report) {
  Model model = gridcell_model(bench);
  Model trial(bench, model.land, model.depth, for_trial(model.fields, model.record_bytes()));
  const auto through = [&](const char* name, const char* store) {
    return Entry{name,
                 [&, store](const Choice& choice, Size size) {
                   return std::make_unique<Tape>(
                       bench, size == Size::full ? model : trial, Tape::Span::writing,
                       with(choice, {{"pio_typename", store}}), Tape::Expected{});
                 },
                 landio_knobs(bench)};
  };
  std::vector<Entry> entries{
      through("landio", "pnetcdf"), through("plain", "plain"),
      write_floor(bench, model.record_bytes(), trial.record_bytes(), Sync::no)};
#ifdef LANDIO_BENCH_PEER
  entries.push_back(peer_write(bench, model, trial, Role::history));
#endif
  compete(bench, entries, report, model.record_bytes());
  report.set_text("method",
                  "Seconds for one record, create to close. landio: the step that writes it, less "
                  "that step's sampling. plain: the same by the plain store. floor: pwrite of the "
                  "fields' bytes.");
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
  Model model = gridcell_model(bench);
  const auto entry = [&](const char* name, const Choice& settings, std::int64_t interval = 1) {
    return Entry{name, [=, &bench, &model](const Choice&, Size) {
                   return std::make_unique<BusyHost>(bench, model, settings, interval);
                 }};
  };
  compete(bench,
          {entry("landio", {{"pio_async", "true"}}), entry("synchronous", {}),
           entry("without", {}, 1'000'000)},
          report, model.record_bytes());
  report.set_text(
      "method",
      "Seconds for a step with a record, a fixed amount of computing, and a flush; with "
      "pio_async, without it, and without the record. Preload slow_disk.so.");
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
