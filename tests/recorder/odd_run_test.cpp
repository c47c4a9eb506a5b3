#include <fmt/format.h>

#include <cstdlib>
#include <stdexcept>

#include "pio_bridge/serial/serial_file.hpp"
#include "tests/recorder/job.hpp"

// Runs that are unusual but allowed.
namespace landio::test {
namespace {

class OddRun : public testing::Test {
 protected:
  void stop_in_the_second_record(const std::string& config = {}, const Hook& described = {}) const {
    run(model, {folder, tape + config, 2, Layout::dealt, 3, {3}, described});
  }

  void expect_to_continue(const std::string& config = {}, const Hook& described = {}) const {
    run(model, {folder, tape + resume + config, 2, Layout::shuffled, 4, {}, described});
    on_root([&] {
      const NetcdfFile file(only_file(folder, ".h0."));
      expect_gridded_record(file, model, 0, {1, 2});
      expect_gridded_record(file, model, 1, {3, 4});
    });
  }

  Scratch scratch;
  Model model = typical_model();
  std::string folder = scratch / "out put/é";
  std::string tape = "hist_nhtfrq: 2\nhist_mfilt: 3\n";
};

TEST_F(OddRun, ARestartBeforeTheFirstStep) {
  run(model, {.folder = folder, .config = tape, .started = [](Recorder& io, Host& host) {
                host.advance(0);
                io.write_restart();
              }});
  expect_to_continue();
}

TEST_F(OddRun, ARestartOnRequestAtAStepThatHasOneByScheduleKeepsWhatWasPut) {
  const std::string config = "restart_option: nsteps\nrestart_n: 3\nrestart_keep: 1\n";
  run(model, {.folder = folder,
              .config = tape + config,
              .until = 3,
              .restarts = {3},
              .before_step = [](Recorder& io, Host&) {
                if (io.restart_due()) io.put("x", Level::global, scalar(missing));
              }});
  on_root([&] { EXPECT_TRUE(NetcdfFile(only_file(folder, ".r.")).has("x")); });
  expect_to_continue();
}

TEST_F(OddRun, ARestartThatReplacesTheSetItResumed) {
  stop_in_the_second_record();
  run(model, {.folder = folder,
              .config = tape + resume + "restart_keep: 1\n",
              .started = [](Recorder& io, Host&) { io.write_restart(); }});
  expect_to_continue();
}

TEST_F(OddRun, AContinueOfNoStepsThatEndsWithARestartKeepsWhatWasPut) {
  run(model,
      {.folder = folder,
       .config = tape,
       .until = 3,
       .restarts = {3},
       .before_step = [](Recorder& io, Host&) { io.put("x", Level::global, scalar(missing)); }});
  run(model, {.folder = folder, .config = tape + resume + "restart_option: end\n"});
  on_root([&] { EXPECT_TRUE(NetcdfFile(only_file(folder, ".r.")).has("x")); });
}

TEST_F(OddRun, APointerInAnotherFolderWithAnInstanceSuffix) {
  const std::string config = "inst_suffix: _0002\nrpntdir: " + scratch / "pointers\n";
  stop_in_the_second_record(config);
  on_root([&] { EXPECT_EQ(names_in(scratch / "pointers"), Words{"rpointer.lnd_0002"}); });
  expect_to_continue(config);
}

TEST_F(OddRun, AContinueWithAnotherFormatAndOtherAttributes) {
  stop_in_the_second_record("", [](Recorder& io, Host&) { io.set_attribute("hostname", "n1"); });
  expect_to_continue("pio_netcdf_format: 64bit_offset\n", [](Recorder& io, Host&) {
    io.set_attribute("hostname", "another node");
    io.set_attribute("new", 1);
  });
}

TEST_F(OddRun, AContinueThatTurnsCompressionOff) {
  model = typical_model({.rows = 40, .columns = 50});
  stop_in_the_second_record("hist_deflate: 1\n");
  expect_to_continue();
  on_root([&] {
    EXPECT_EQ(NetcdfFile(folder + "/" + names_in(folder, ".h0.").at(0)).format(), NC_FORMAT_CDF5);
  });
}

TEST_F(OddRun, AContinueWithANewConstantAndAxis) {
  stop_in_the_second_record();
  Values depth;
  expect_to_continue("", [&](Recorder& io, Host& host) {
    depth.resize(2 * host.points(Level::gridcell).size());
    io.add_constant("ZLAKE", Level::gridcell, layered(depth, io.add_axis("levlak", 2)));
  });
}

TEST_F(OddRun, ButNotWithAFieldThatMeansSomethingElse) {
  stop_in_the_second_record();
  const std::vector<Quantity> original = model.fields;
  model.fields[0].mask = "veg";
  EXPECT_TRUE(is_refused(model, {folder, tape + resume}, ErrorKind::config, {"GPP"}));
  model.fields = original;
  model.fields[4].layers = 3;
  EXPECT_TRUE(is_refused(model, {folder, tape + resume}, ErrorKind::config, {"TSOI"}));
}

TEST_F(OddRun, ARestartCopiedToNetcdf4) {
  stop_in_the_second_record("hist_deflate: 1\n");
  on_root([&] {
    for (const char* part : {".r.", ".rh0."}) {
      const std::string path = only_file(folder, part);
      const auto copy = fmt::format("nccopy -d1 '{0}' '{0}.4' && mv '{0}.4' '{0}'", path);
      ASSERT_EQ(std::system(copy.c_str()), 0);
      EXPECT_NE(NetcdfFile(path).format(), NC_FORMAT_CDF5);
    }
  });
  expect_to_continue();
}

TEST_F(OddRun, ALevelWithNoPointsOnAnyRank) {
  model.points[Level::pft].clear();
  const std::string vectors = "hist_nhtfrq(2): 2\nhist_dov2xy(2): false\nhist_fincl2: [GPP]\n";
  stop_in_the_second_record(vectors);
  expect_to_continue(vectors);
  on_root([&] {
    EXPECT_EQ(record_of(NetcdfFile(only_file(folder, ".h1.")), "GPP", 1), Values{missing});
  });
}

TEST_F(OddRun, APlanetWithoutLand) {
  model = typical_model({.cells = 0});
  stop_in_the_second_record();
  run(model, {folder, tape + resume, 3, Layout::dealt, 4});
  on_root([&] {
    EXPECT_EQ(record_of(NetcdfFile(only_file(folder, ".h0.")), "GPP", 1), Values(12, missing));
  });
}

// Whether such names work or not, the first checkpoint is too late to say so.
TEST_F(OddRun, NamesThatLandioAlsoUsesWorkOrAreRefusedAtTheStart) {
  const Model plain = model;
  int number = 0;
  for (const char* name : {"GPP_acc", "TSOI_max", "lev2", "column", "nstep", "time_instant",
                           "locfnh", "timemgr_rst_curr_ymd", "pfts1d_wtcol", "is_endhist"}) {
    for (const bool is_state : {false, true}) {
      model = plain;
      (is_state ? model.states : model.fields).push_back({.name = name, .level = Level::pft});
      folder = scratch / std::to_string(++number);
      const std::string config = "hist_fincl1: ['TSOI:A', 'TSOI:X']\n";
      const Outcome outcome = try_run(model, {folder, tape + config, 1, Layout::dealt, 3, {3}});
      std::string refused = outcome.error ? "y" : "n";
      share_from_root(refused);
      if (refused == "n") expect_to_continue(config);
      if (!outcome.error) continue;
      EXPECT_FALSE(outcome.last_step) << outcome.error->what();
      EXPECT_TRUE(mentions(outcome.error->what(), {name}));
    }
  }
}

TEST_F(OddRun, TheRunGoesOnAfterANamedRestartFailed) {
  on_root([&] { write_file(scratch / "plain", ""); });
  run(model, {.folder = folder,
              .config = tape,
              .until = 3,
              .restarts = {3},
              .after_step = [&](Recorder& io, Host&) {
                const std::string path = scratch / "plain/r.nc";
                EXPECT_TRUE(throws([&] { io.write_restart(path); }, ErrorKind::io, {"plain"}));
              }});
  expect_to_continue();
}

TEST_F(OddRun, NoFinalRestartHoldsStateThatIsInDoubt) {
  on_ranks(2, [&](MPI_Comm comm) {
    for (const bool closes : {false, true}) {
      Values x{1};
      Recorder io = quiet_recorder(comm, folder, "restart_option: end\n");
      set_row(io, 2, {rank_in(comm)});
      io.add_state("X", Level::gridcell, x);
      io.start();
      io.step(1);
      if (!closes) continue;
      EXPECT_TRUE(throws([&] { io.step(3); }, ErrorKind::usage, {"step 3"}));
      io.close();
    }
  });
  on_root([&] { EXPECT_EQ(names_in(folder), Words{}); });
}

TEST_F(OddRun, APutThatNoRestartCanHoldDoesNotBlockLaterOnes) {
  run(model, {.folder = folder,
              .config = tape,
              .until = 3,
              .restarts = {3},
              .started = [](Recorder& io, Host& host) {
                host.advance(0);
                io.put("locfnh", Level::global, scalar(missing));
                EXPECT_TRUE(throws([&] { io.write_restart(); }, ErrorKind::usage, {"locfnh"}));
              }});
  expect_to_continue();
}

TEST_F(OddRun, APointerToANamedRestartIsRefused) {
  run(model, {.folder = folder,
              .config = tape,
              .until = 3,
              .restarts = {3},
              .after_step = [&](Recorder& io, Host&) { io.write_restart(folder + "/named.nc"); }});
  on_root([&] { write_file(folder + "/rpointer.lnd", "named.nc\n"); });
  EXPECT_TRUE(
      is_refused(model, {folder, tape + resume}, ErrorKind::bad_file, {"named.nc", "branch"}));
}

TEST_F(OddRun, TheSetItResumedKeepsItsMembersUnderOtherAttributes) {
  stop_in_the_second_record();
  const auto checksum = [&] {
    return SerialFile(only_file(folder, ".rh0."))
        .schema()
        .attributes()
        .text("landio_header_checksum");
  };
  std::string before;
  on_root([&] { before = checksum(); });
  run(model, {.folder = folder,
              .config = tape + resume,
              .described = [](Recorder& io, Host&) { io.set_attribute("hostname", "n2"); },
              .started = [](Recorder& io, Host&) { io.write_restart(); }});
  on_root([&] { EXPECT_EQ(checksum(), before); });
}

TEST_F(OddRun, AHostsExceptionOnOneRankDoesNotMakeTheDestructorWait) {
  const Values x{1};
  on_ranks(2, [&](MPI_Comm comm) {
    try {
      Recorder first = quiet_recorder(comm, folder, tape);
      set_row(first, 2, {rank_in(comm)});
      first.add_field("X", Level::gridcell, x);
      first.start();
      Recorder moved = std::move(first);
      for (int step = 1; step <= 2; ++step) moved.step(step);
      // Rank 0 gets past this only once rank 1's Recorder is gone.
      if (rank_in(comm) == 0) MPI_Barrier(comm);
      throw std::domain_error("the host failed");
    } catch (const std::domain_error&) {
      if (rank_in(comm) == 1) MPI_Barrier(comm);
    }
  });
  on_root([&] { EXPECT_EQ(NetcdfFile(only_file(folder, ".h0.")).values("X"), (Values{1, 1})); });
}

}  // namespace
}  // namespace landio::test
