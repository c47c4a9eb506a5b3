#include <algorithm>
#include <array>

#include "bench/checks.hpp"
#include "bench/commands.hpp"
#include "bench/floors.hpp"
#include "bench/host.hpp"
#include "bench/plain_loop.hpp"

namespace landio::bench {
namespace {

// Means of equal samples differ only by the rounding of their sums.
constexpr double mean_tolerance = 1e-12;

Choice double_record_every(std::int64_t steps) {
  return with(record_every(steps), {{"hist_ndens", "1"}});
}

// Its interval has a step to warm up, the timed steps, and a last one that writes the record.
class LandioSampling : public Contender {
 public:
  LandioSampling(const Bench& bench, Model& model)
      : bench_(bench),
        model_(model),
        folder_(bench),
        recorder_(start_recorder(bench, model, Role::history, folder_,
                                 double_record_every(bench.options().repeats + 2))) {
    recorder_.step(1);
  }

  double run() override {
    return bench_.seconds_in([&] { recorder_.step(recorder_.nstep() + 1); });
  }

  void check(Report& /*details*/) override {
    recorder_.step(recorder_.nstep() + 1);
    PlainLoop reference(model_);
    reference.sample();
    check_means(bench_, model_, model_.fields, folder_.file_named(".h0."), reference.means(),
                mean_tolerance);
  }

  void clean() override { folder_.clear(); }

 private:
  const Bench& bench_;
  const Model& model_;
  Folder folder_;
  Recorder recorder_;
};

class PlainSampling : public Contender {
 public:
  PlainSampling(const Bench& bench, Model& model) : bench_(bench), model_(model), loop_(model) {}

  double run() override {
    return bench_.seconds_in([&] { loop_.sample(); });
  }

  void check(Report& /*details*/) override {
    const Folder folder(bench_);
    Recorder recorder =
        start_recorder(bench_, model_, Role::history, folder, double_record_every(1));
    recorder.step(1);
    recorder.close();
    check_means(bench_, model_, model_.fields, folder.file_named(".h0."), loop_.means(),
                mean_tolerance);
  }

 private:
  const Bench& bench_;
  Model& model_;
  PlainLoop loop_;
};

void describe_active(const Bench& bench, const Model& model, Report& workload) {
  std::array<std::int64_t, 2> active{std::ranges::count(model.levels[Level::column].active, 1),
                                     std::ranges::count(model.levels[Level::pft].active, 1)};
  bench.comm().sum(std::span<std::int64_t>(active));
  workload.set_number("active_columns", static_cast<double>(active[0]));
  workload.set_number("active_pfts", static_cast<double>(active[1]));
}

}  // namespace

void measure_sample(const Bench& bench, Report& report) {
  Model model = subgrid_model(bench);
  const std::vector<Entry> entries{
      {"landio",
       [&](const Choice&, Size) { return std::make_unique<LandioSampling>(bench, model); }},
      read_floor(bench, model),
      {"plain_loop",
       [&](const Choice&, Size) { return std::make_unique<PlainSampling>(bench, model); }}};
  compete(bench, entries, report);
  if (model.depth != Depth::cells_only) {
    deactivate_most(model.levels);
    Report& tenth = report.section("tenth_active");
    compete(bench, entries, tenth);
    describe_active(bench, model, tenth.section("workload"));
  }
  report.set_text("method",
                  "Seconds for one step that writes nothing, with all points active. floor: one "
                  "read of all arrays. On a large grid, all fields are on the gridcell level.");
  model.describe(report.section("workload"));
}

}  // namespace landio::bench
