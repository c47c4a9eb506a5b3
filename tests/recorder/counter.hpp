#pragma once

#include "tests/recorder/job.hpp"

namespace landio::test {

/// One cell with one column, on the last rank, and hourly steps. The state `x` counts the steps.
struct Counter {
  Counter(MPI_Comm comm, const std::string& folder, const std::string& config,
          bool type_changes = false)
      : x(rank_in(comm) + 1 == ranks_in(comm) ? 1 : 0),
        weight(x.size(), 1),
        type(x.size(), 1),
        io(comm, Config::from_text(config + "output_dir: " + folder),
           {.start = {2000, 1, 1}, .dt = std::chrono::hours(1)},
           [this](Severity, std::string_view line) { log += std::string(line) + "\n"; }) {
    const std::vector<std::int64_t> first(x.size());
    set_row(io, 1, first);
    for (const Level level : {Level::landunit, Level::column}) {
      Subgrid points{.parent = first, .weight = weight};
      (type_changes ? points.changing_type : points.type) = type;
      io.add_level(level, points);
    }
    io.add_state("x", Level::column, x);
    io.add_field("X", Level::column, x, {.landunit_mask = "natveg"});
  }

  void run(int steps) {
    for (; steps > 0; --steps) {
      for (double& value : x) ++value;
      io.step(io.nstep() + 1);
    }
  }
  void run_and_save(int steps) {
    run(steps);
    io.write_restart();
  }

  Values x;
  Values weight;
  std::vector<int> type;
  std::string log;
  Recorder io;
};

/// Jobs of a Counter, one after the other in one folder, on two ranks.
class Jobs : public testing::Test {
 protected:
  using Body = std::function<void(Counter&)>;

  /// Returns the log, on rank 0.
  std::string job(const std::string& config, const Body& body, bool type_changes = false) {
    std::string log;
    on_ranks(2, [&](MPI_Comm comm) {
      Counter model(comm, scratch.path(), config, type_changes);
      model.io.start();
      body(model);
      model.io.close();
      log = model.log;
    });
    return log;
  }
  void expect_refused(const std::string& config, ErrorKind kind, const Words& words) {
    on_ranks(2, [&](MPI_Comm comm) {
      Counter model(comm, scratch.path(), config);
      EXPECT_TRUE(throws([&] { model.io.start(); }, kind, words));
    });
  }
  void expect_to_resume(const std::string& config, int step) {
    job(resume + config, [&](Counter& model) {
      EXPECT_EQ(model.io.nstep(), step);
      EXPECT_EQ(model.x, Values(model.x.size(), step));
    });
  }
  /// The steps of the files whose names hold `part` and end with a date on the first day.
  void expect_steps(const std::string& part, const std::vector<int>& steps) {
    on_root([&] {
      std::vector<int> found;
      for (const auto& name : names_in(scratch.path(), part + "2000-01-01-"))
        found.push_back(std::stoi(name.substr(name.rfind('-') + 1)) / 3600);
      EXPECT_EQ(found, steps) << part;
    });
  }
  static void expect_logged(const std::string& log, const Words& words) {
    on_root([&] { EXPECT_TRUE(mentions(log, words)); });
  }
  /// Writes a set after each of these steps.
  static Body saving(std::vector<int> steps) {
    return [steps = std::move(steps)](Counter& model) {
      for (const int step : steps) model.run_and_save(step - static_cast<int>(model.io.nstep()));
    };
  }

  Scratch scratch;
  std::string hourly = "hist_nhtfrq: 1\nhist_mfilt: 30\n";
  std::string history = scratch / "case.elm.h0.2000-01-01-03600.nc";
};

}  // namespace landio::test
