// The sub-commands that write a small record at every step.

#include <netcdf.h>

#include <algorithm>
#include <cmath>

#include "bench/commands.hpp"
#include "bench/plain_loop.hpp"
#include "bench/site_list.hpp"
#include "core/errors.hpp"
#include "core/files.hpp"
#include "core/text.hpp"
#include "pio_bridge/serial/serial_file.hpp"

namespace landio::bench {
namespace {

constexpr const char* never = "1000000";

// What the tape with a record at every step must hold.
struct SmallTape {
  std::string name;
  std::vector<std::size_t> fields;
  std::vector<std::int64_t> cells;
};

// Each rank checks the cells that it has, in the last record.
void check_small_tape(const Bench& bench, Model& model, const SmallTape& tape,
                      const std::string& path, std::int64_t records) {
  PlainLoop reference(model);
  reference.sample();
  const auto means = reference.means();
  const auto& own = model.levels[Level::gridcell].key;
  bench.comm().together([&] {
    const SerialFile file(path);
    if (file.schema().records() != records) fail(ErrorKind::bad_file, "records are missing");
    for (const std::size_t f : tape.fields) {
      const Variable& variable = *file.schema().find_variable(model.fields[f].name);
      const std::int64_t count = file.schema().values_per_record(variable);
      const auto found = file.read_doubles(variable, (records - 1) * count, count, missing);
      for (std::size_t i = 0; i < found.size(); ++i) {
        const auto cell = std::ranges::find(own, tape.cells[i % tape.cells.size()]);
        if (cell == own.end()) continue;
        const double mean = means[f][i / tape.cells.size() * own.size() + (cell - own.begin())];
        if (std::abs(found[i] - mean) <= 1e-6 * std::abs(mean)) continue;
        fail(ErrorKind::bad_file, "{} has {} for {}", variable.name, found[i], mean);
      }
    }
  });
}

// Gives the mean seconds of a number of steps.
class ManySteps : public Contender {
 public:
  ManySteps(const Bench& bench, Model& model, int steps, const Choice& settings, SmallTape tape)
      : bench_(bench),
        model_(model),
        steps_(steps),
        tape_(std::move(tape)),
        folder_(bench),
        recorder_(start_recorder(bench, model, Role::history, folder_, settings)) {
    for (int step = 0; step < 2; ++step) take_step();  // These two make the file and its plan.
  }

  double run() override {
    return bench_.seconds_in([&] {
      for (int step = 0; step < steps_; ++step) take_step();
    }) / steps_;
  }

  void check(Report& /*details*/) override {
    if (tape_.fields.empty()) return model_.check_values();
    check_small_tape(bench_, model_, tape_, path(), recorder_.nstep());
  }

  [[nodiscard]] std::string path() const { return folder_.file_named(tape_.name); }

 private:
  void take_step() { recorder_.step(recorder_.nstep() + 1); }

  const Bench& bench_;
  Model& model_;
  int steps_;
  SmallTape tape_;
  Folder folder_;
  Recorder recorder_;
};

Entry steps_entry(const char* name, const Bench& bench, Model& model, int steps,
                  const Choice& settings, const SmallTape& tape = {}) {
  return {name, [=, &bench, &model](const Choice&, Size) {
            return std::make_unique<ManySteps>(bench, model, steps, settings, tape);
          }};
}

// NetCDF-C adds records to a file that landio began, and is handed them finished.
class NetcdfRecords : public Contender {
 public:
  NetcdfRecords(const Bench& bench, Model& model, int steps, const Choice& settings, SmallTape tape)
      : bench_(bench), model_(model), steps_(steps), tape_(std::move(tape)), folder_(bench) {
    Recorder recorder = start_recorder(bench, model, Role::history, folder_, settings);
    recorder.step(1);
    recorder.close();
    const SerialFile file(folder_.file_named(tape_.name));
    for (int id = 0; id < std::ssize(file.schema().variables()); ++id) {
      const Variable& variable = file.schema().variables()[id];
      if (!file.schema().has_records(variable)) continue;
      const auto shape = file.schema().shape(variable);
      Put& put = puts_.emplace_back(Put{id,
                                        {shape.begin(), shape.end()},
                                        std::string(file.schema().bytes_per_record(variable), 0)});
      file.read(variable, 0, file.schema().values_per_record(variable), put.values.data());
    }
    require(nc_open(file.path().c_str(), NC_WRITE, &id_));
    require(nc_set_fill(id_, NC_NOFILL, nullptr));
  }
  NetcdfRecords(const NetcdfRecords&) = delete;
  NetcdfRecords& operator=(const NetcdfRecords&) = delete;
  ~NetcdfRecords() override { nc_close(id_); }

  double run() override {
    return bench_.seconds_in([&] {
      for (int step = 0; step < steps_; ++step, ++start_[0]) {
        for (const Put& put : puts_)
          require(nc_put_vara(id_, put.id, start_.data(), put.count.data(), put.values.data()));
        require(nc_sync(id_));
      }
    }) / steps_;
  }

  void check(Report& /*details*/) override {
    check_small_tape(bench_, model_, tape_, folder_.file_named(tape_.name),
                     static_cast<std::int64_t>(start_[0]));
  }

 private:
  struct Put {
    int id;
    std::vector<std::size_t> count;
    std::string values;
  };

  static void require(int status) {
    if (status != NC_NOERR) fail(ErrorKind::io, "NetCDF-C failed: {}", nc_strerror(status));
  }

  const Bench& bench_;
  Model& model_;
  int steps_;
  SmallTape tape_;
  Folder folder_;
  std::vector<Put> puts_;
  std::array<std::size_t, 8> start_{1};
  int id_ = -1;
};

}  // namespace

void measure_tower(const Bench& bench, Report& report) {
  if (bench.comm().size() > 1) fail(ErrorKind::usage, "one cell takes one rank; use mpirun -n 1.");
  constexpr int steps = 200;
  Model model(bench, {{46}, {8}, {0}}, Depth::elm, history_fields(bench));
  SmallTape tape{".h0.", {}, {0}};
  for (std::size_t f = 0; f < model.fields.size(); ++f) tape.fields.push_back(f);
  const Choice each_step{{"hist_nhtfrq", "1"}, {"hist_mfilt", never}};
  compete(bench,
          {steps_entry("landio", bench, model, steps, each_step, tape),
           steps_entry("without", bench, model, steps, {{"hist_nhtfrq", never}}),
           {"netcdf",
            [&](const Choice&, Size) {
              return std::make_unique<NetcdfRecords>(bench, model, steps, each_step, tape);
            }}},
          report);
  report.set_text("method",
                  "Seconds for a step on one cell, with a record and without. netcdf: nc_put_vara "
                  "for each variable of that record, and nc_sync.");
  model.describe(report.section("workload"));
}

void measure_towers(const Bench& bench, Report& report) {
  constexpr int towers = 170;
  constexpr std::size_t most_fields = 20;
  const Folder folder(bench);
  Model model = subgrid_model(bench);
  const SiteList sites = write_sites(bench, model.land, folder, towers);
  SmallTape tape{".h1.", {}, sites.expected.site_cells};
  std::vector<std::string> names;
  const std::size_t count = std::min(most_fields, model.fields.size());
  names.reserve(count);
  for (std::size_t n = 0; n < count; ++n)
    names.push_back(model.fields[tape.fields.emplace_back(n * model.fields.size() / count)].name);
  const Choice global{{"hist_nhtfrq(1)", never}};
  const Choice at_towers{{"hist_sites(2)", sites.settings.at("hist_sites")},
                         {"hist_fincl2", "[" + joined(names, ", ") + "]"},
                         {"hist_nhtfrq(2)", "1"},
                         {"hist_mfilt(2)", never}};
  compete(bench,
          {steps_entry("landio", bench, model, 1, with(global, at_towers), tape),
           steps_entry("without", bench, model, 1, global),
           steps_entry("alone", bench, model, 1, with(at_towers, {{"hist_empty_htapes", "true"}}),
                       tape)},
          report);
  report.set_text("method",
                  "Seconds for a step that samples all fields globally, with a record of 20 fields "
                  "at 170 towers and without. alone: a step of only the towers' tape.");
  model.describe(report.section("workload"));
}

}  // namespace landio::bench
