#include <utility>

#include "tests/recorder/job.hpp"

// A mistake on one rank becomes the same error on all, which try_run() checks, and never a hang.
namespace landio::test {
namespace {

class Misuse : public testing::Test {
 protected:
  // `describe` learns whether it runs on the last of three ranks.
  void expect_refused(const std::function<void(Recorder&, bool)>& describe, const Words& words) {
    const auto described = [&](Recorder& io, Host& host) {
      values.resize(host.points(Level::gridcell).size());
      describe(io, host.rank() == 2);
    };
    EXPECT_TRUE(is_refused(model, {.folder = scratch.path(), .ranks = 3, .described = described},
                           ErrorKind::usage, words));
  }

  // Each of three ranks describes a part of a row of six cells.
  void expect_bad_grid(const std::function<void(Recorder&, int)>& describe, const Words& words) {
    on_ranks(3, [&](MPI_Comm comm) {
      Recorder io = quiet_recorder(comm, scratch.path(), "");
      describe(io, rank_in(comm));
      EXPECT_TRUE(throws([&] { io.start(); }, ErrorKind::usage, words));
    });
  }

  Scratch scratch;
  Model model = typical_model();
  Values values;
};

TEST_F(Misuse, RanksThatDescribeDifferentThings) {
  const Level cell = Level::gridcell;
  expect_refused([&](Recorder& io, bool last) { io.add_field(last ? "A" : "B", cell, values); },
                 {"rank"});
  expect_refused(
      [&](Recorder& io, bool last) {
        if (last) io.add_state("A", cell, values);
      },
      {"rank"});
  expect_refused([&](Recorder& io,
                     bool last) { io.add_field("A", cell, values, {.units = last ? "m" : "K"}); },
                 {"rank"});
  expect_refused([&](Recorder& io,
                     bool last) { io.add_field("A", cell, values, {.avgflag = last ? "I" : "A"}); },
                 {"rank"});
  expect_refused([](Recorder& io, bool last) { io.add_axis("z", last ? 2 : 3); }, {"rank"});
  expect_refused([](Recorder& io, bool last) { io.set_attribute("host", last ? "n2" : "node1"); },
                 {"rank"});
}

TEST_F(Misuse, RanksThatPutDifferentThings) {
  const Outcome outcome = try_run(model, {.folder = scratch.path(),
                                          .ranks = 3,
                                          .until = 1,
                                          .restarts = {1},
                                          .before_step = [](Recorder& io, Host& host) {
                                            const int one = 1;
                                            if (host.rank() == 1)
                                              io.put("x", Level::global, scalar(one));
                                          }});
  on_root([&] {
    EXPECT_TRUE(is_error(outcome.error, ErrorKind::usage, {"rank"}));
    EXPECT_EQ(names_in(scratch.path(), "rpointer"), Words{});
  });
}

TEST_F(Misuse, BadArraysAndNames) {
  const Level cell = Level::gridcell;
  expect_refused(
      [&](Recorder& io, bool last) {
        if (last) values.push_back(0);
        io.add_field("LONG", cell, values);
      },
      {"LONG"});
  expect_refused([&](Recorder& io, bool) { io.add_field("GPP", cell, values); }, {"GPP"});
  expect_refused([&](Recorder& io, bool) { io.add_field("a/b", cell, values); }, {"a/b"});
  expect_refused([&](Recorder& io, bool) { io.add_state("landio_a", cell, values); }, {"landio_a"});
  expect_refused(
      [&](Recorder& io, bool) { io.add_constant("C", cell, values, {.default_on = false}); },
      {"default_on"});
  expect_refused([&](Recorder& io, bool) { io.add_state("grid1d_ixy", cell, values); },
                 {"grid1d_ixy"});
  expect_refused([&](Recorder& io, bool) { io.add_field("time", cell, values); }, {"time"});
  expect_refused([&](Recorder& io, bool) { io.add_field("A", cell, values, {.avgflag = "Q"}); },
                 {"Q"});
  expect_refused(
      [&](Recorder& io, bool) { io.add_field("A", cell, values, {.landunit_mask = "moon"}); },
      {"moon"});
  expect_refused([&](Recorder& io, bool) { io.add_state("FIXED", cell, std::as_const(values)); },
                 {"FIXED"});
}

TEST_F(Misuse, ACellOwnedTwiceOrOffTheGrid) {
  expect_bad_grid([](Recorder& io, int rank) { set_row(io, 6, {rank == 0 ? 0 : 4}); }, {"4"});
  expect_bad_grid(
      [](Recorder& io, int rank) {
        set_row(io, 6, {rank, rank == 1 ? 1 : 5 - rank});
      },
      {"1"});
  expect_bad_grid([](Recorder& io, int rank) { set_row(io, 6, {3 * rank}); }, {"6"});
  expect_bad_grid([](Recorder& io, int rank) { set_row(io, 6, {1 - rank}); }, {"-1"});
}

TEST_F(Misuse, ABadParentIndex) {
  const Values weight{1};
  for (const int bad : {-1, 1}) {
    expect_bad_grid(
        [&](Recorder& io, int rank) {
          const std::vector<int> parent{rank == 1 ? bad : 0};
          set_row(io, 6, {rank});
          io.add_level(Level::column, {.parent = parent, .weight = weight});
        },
        {"column", "parent"});
  }
}

TEST_F(Misuse, CallsOutOfOrder) {
  const std::vector<Hook> mistakes{
      [](Recorder& io, Host& host) { io.step(host.rank() == 1 ? 2 : 1); },
      [](Recorder& io, Host&) { io.start(); },
      [](Recorder& io, Host& host) {
        const std::vector<int> counts(host.points(Level::gridcell).size());
        io.put_counts("cohort", Level::gridcell, counts);
        io.put("cohort_count", Level::gridcell, counts);
        io.step(1);
      },
      [](Recorder& io, Host& host) {
        if (host.rank() == 1) io.add_field("LATE", Level::gridcell, scalar(missing));
        io.step(1);
      },
      [](Recorder& io, Host&) {
        io.close();
        io.step(1);
      }};
  for (const auto& mistake : mistakes) {
    const Outcome outcome = try_run(model, {.folder = scratch.path(), .started = mistake});
    on_root([&] { EXPECT_TRUE(is_error(outcome.error, ErrorKind::usage)); });
  }
  expect_refused([](Recorder& io, bool) { io.step(1); }, {"start"});
}

TEST_F(Misuse, AllBadNamesComeInOneErrorBeforeAnyFile) {
  const Job job{.folder = scratch / "out",
                .config = "hist_fincl1: [GGP]\nhist_fincl2:\n  - TSOIL\n  - rain\nhist_mflit: 2\n"};
  EXPECT_TRUE(
      is_refused(model, job, ErrorKind::config,
                 {":1", "GGP", "GPP", ":3", "TSOIL", ":4", "rain", "RAIN", ":5", "hist_mfilt"}));
  on_root([&] { EXPECT_EQ(names_in(job.folder), Words{}); });
}

TEST_F(Misuse, BrokenYamlIsRefusedByTheConstructor) {
  on_ranks(2, [&](MPI_Comm comm) {
    EXPECT_TRUE(throws([&] { quiet_recorder(comm, scratch.path(), "hist_fincl1: [A\n"); },
                       ErrorKind::config));
    EXPECT_TRUE(throws([&] { Recorder(comm, Config::from_file(scratch / "absent.yaml"), {}); },
                       ErrorKind::io, {"absent.yaml"}));
  });
}

TEST_F(Misuse, SettingsThatCannotWorkAreRefusedAtTheStart) {
  EXPECT_TRUE(
      is_refused(model, {scratch.path(), "hist_nhtfrq: -4\n"}, ErrorKind::config, {"hist_nhtfrq"}));
  // MPI-IO would take what is before a colon for a file system, and overruns a buffer on long
  // paths.
  EXPECT_TRUE(is_refused(model, {scratch / "a:b"}, ErrorKind::config, {"output_dir", "':'"}));
#ifdef OPEN_MPI
  EXPECT_TRUE(
      is_refused(model, {scratch / std::string(220, 'x')}, ErrorKind::config, {"230 bytes"}));
#endif
}

TEST_F(Misuse, ASettingWithNoEffectIsAWarning) {
  const Outcome outcome = run(model, {scratch.path(), "hist_type1d_pertape: GRID\n"});
  on_root([&] { EXPECT_TRUE(mentions(outcome.warnings, {"hist_type1d_pertape"})); });
}

}  // namespace
}  // namespace landio::test
