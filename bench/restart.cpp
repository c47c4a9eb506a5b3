#include <algorithm>

#include "bench/checks.hpp"
#include "bench/commands.hpp"
#include "bench/floors.hpp"
#include "bench/host.hpp"
#include "bench/peer.hpp"
#include "core/files.hpp"

namespace landio::bench {
namespace {

class RestartWrite : public Contender {
 public:
  RestartWrite(const Bench& bench, Model& model, Sync sync, const Choice& choice)
      : bench_(bench),
        model_(model),
        folder_(bench),
        recorder_(start_recorder(
            bench, model, Role::state, folder_,
            with(choice, {{"restart_verify", sync == Sync::yes ? "true" : "false"}}))) {}

  double run() override {
    recorder_.step(recorder_.nstep() + 1);
    return bench_.seconds_in([&] { recorder_.write_restart(); });
  }

  void check(Report& details) override {
    const std::string path = folder_.file_named(".r.");
    check_state(bench_, model_, path);
    bench_.comm().on_root(
        [&] { details.set_number("file_bytes", static_cast<double>(file_size(path))); });
  }

  void clean() override { folder_.clear(); }

  void close() { recorder_.close(); }

  [[nodiscard]] const Folder& folder() const { return folder_; }

 private:
  const Bench& bench_;
  const Model& model_;
  Folder folder_;
  Recorder recorder_;
};

// A model and a restart of it, which every reader reads.
struct Saved {
  Saved(const Bench& bench, Model& state) : model(state), writer(bench, state, Sync::no, {}) {
    writer.run();
    writer.close();  // Or its lock would keep the readers out.
  }

  Model& model;
  RestartWrite writer;
};

// Wipes the model's arrays, for `restore` to bring back.
class RestartRead : public Contender {
 public:
  RestartRead(const Bench& bench, Model& model, std::function<double()> restore)
      : bench_(bench), model_(model), restore_(std::move(restore)) {}

  double run() override {
    for (std::vector<double>& values : model_.values) std::ranges::fill(values, 0);
    return restore_();
  }

  void check(Report& /*details*/) override {
    bench_.comm().together([&] { model_.check_values(); });
  }

 private:
  const Bench& bench_;
  Model& model_;
  std::function<double()> restore_;
};

double seconds_to_start(const Bench& bench, Model& model, const Folder& folder,
                        const Choice& settings) {
  std::optional<Recorder> recorder;
  return bench.largest(bench.seconds_in(
      [&] { recorder.emplace(start_recorder(bench, model, Role::state, folder, settings)); }));
}

std::unique_ptr<Contender> landio_read(const Bench& bench, const Saved& saved,
                                       const Choice& choice) {
  return std::make_unique<RestartRead>(bench, saved.model, [&bench, &saved, choice] {
    const double set_up = seconds_to_start(bench, saved.model, Folder(bench), choice);
    const double resuming = seconds_to_start(bench, saved.model, saved.writer.folder(),
                                             with(choice, {{"start_type", "continue"}}));
    return std::max(resuming - set_up, 0.0);
  });
}

#ifdef LANDIO_BENCH_PEER
std::unique_ptr<Contender> peer_read(const Bench& bench, const Saved& saved, const Choice& choice) {
  const auto peer = std::make_shared<Peer>(bench, saved.model, Role::state, choice);
  const std::string path = saved.writer.folder().file_named(".r.");
  return std::make_unique<RestartRead>(bench, saved.model, [&bench, peer, path] {
    return bench.seconds_in([&] { peer->read(path); });
  });
}
#endif

std::vector<Knob> restart_knobs(const Bench& bench) {
  std::vector<Knob> knobs = landio_knobs(bench);
  knobs.insert(knobs.begin(), {"pio_typename", {"default", "plain"}});
  return knobs;
}

void measure_writing(const Bench& bench, Model& model, Model& trial, Sync sync, Report& report) {
  std::vector<Entry> entries{{"landio",
                              [&](const Choice& choice, Size size) {
                                return std::make_unique<RestartWrite>(
                                    bench, size == Size::full ? model : trial, sync, choice);
                              },
                              restart_knobs(bench)},
                             write_floor(bench, model.array_bytes(), trial.array_bytes(), sync)};
#ifdef LANDIO_BENCH_PEER
  if (sync == Sync::no) entries.push_back(peer_write(bench, model, trial, Role::state));
#endif
  compete(bench, entries, report, model.array_bytes());
}

void measure_reading(const Bench& bench, Model& model, Model& trial, Report& report) {
  const Saved saved(bench, model);
  const Saved saved_trial(bench, trial);
  const auto entry = [&](const char* name, auto make, std::vector<Knob> knobs) {
    return Entry{name,
                 [&, make](const Choice& choice, Size size) {
                   return make(bench, size == Size::full ? saved : saved_trial, choice);
                 },
                 std::move(knobs)};
  };
  std::vector<Entry> entries{entry("landio", landio_read, restart_knobs(bench))};
#ifdef LANDIO_BENCH_PEER
  entries.push_back(entry(peer_name, peer_read, Peer::knobs(bench)));
#endif
  compete(bench, entries, report);
}

}  // namespace

void measure_restart(const Bench& bench, Report& report) {
  // Both come to 1.2 GB: ELM's subgrid on 5,663 cells, and the thin one on 106,340.
  const Land land = land_of(bench);
  Model model = land.is_large() ? Model(bench, land, Depth::thin, state_variables(5))
                                : Model(bench, land, Depth::elm, state_variables(15));
  Model trial(bench, land, model.depth, for_trial(model.fields, model.array_bytes()));
  measure_writing(bench, model, trial, Sync::no, report);
  measure_writing(bench, model, trial, Sync::yes, report.section("verified"));
  measure_reading(bench, model, trial, report.section("read"));
  report.set_text("method",
                  "Seconds in write_restart() with restart_verify false; verified: true, beside "
                  "pwrite and fsync. read: from making a Recorder to the end of start() in a "
                  "continue run, less the same in a startup run, since the peer's decompositions "
                  "are not timed either; both read the same file. A large grid has a thin subgrid "
                  "and 5 layers in place of 15.");
  model.describe(report.section("workload"));
}

}  // namespace landio::bench
