#include <filesystem>

#include "tests/recorder/job.hpp"

namespace landio::test {
namespace {

namespace fs = std::filesystem;
using namespace std::chrono_literals;

// A first run that stops after step 6, noon of 2 January, halfway through its second record.
class StartTypes : public testing::Test {
 protected:
  StartTypes() { run(model, {.folder = folder, .config = daily, .until = 6, .restarts = {6}}); }

  Scratch scratch;
  Model model = typical_model();
  std::string folder = scratch / "first";
  std::string daily = "hist_nhtfrq: -24\nhist_mfilt: 3\n";
  std::string restart = folder + "/case.elm.r.2000-01-02-43200.nc";
  std::string history = folder + "/case.elm.h0.2000-01-02-00000.nc";
};

TEST_F(StartTypes, TheRestartSetHasElmsLayout) {
  on_root([&] {
    EXPECT_EQ(names_in(folder),
              (Words{"case.elm.h0.2000-01-02-00000.nc", "case.elm.r.2000-01-02-43200.nc",
                     "case.elm.rh0.2000-01-02-43200.nc", "rpointer.lnd"}));
    EXPECT_TRUE(
        mentions(contents_of(folder + "/rpointer.lnd"), {"case.elm.r.2000-01-02-43200.nc\n"}));
    const NetcdfFile file(restart);
    EXPECT_EQ(file.number("", "landio_format_version"), 1);
    EXPECT_TRUE(file.has("", "landio_header_checksum"));
    for (const auto& name : file.variables()) EXPECT_TRUE(file.has(name, "checksum")) << name;
    EXPECT_EQ(file.values("timemgr_rst_curr_ymd"), Values{20000102});
    EXPECT_EQ(file.values("timemgr_rst_curr_tod"), Values{43200});
    EXPECT_EQ(file.values("timemgr_rst_step_sec"), Values{21600});
    EXPECT_TRUE(mentions(file.strings("locfnh").at(0), {"case.elm.h0.2000-01-02-00000.nc"}));
    EXPECT_EQ(file.type("albedo"), NC_FLOAT);
    EXPECT_EQ(file.type("age", "_FillValue"), NC_INT);
    EXPECT_EQ(file.number("age", "_FillValue"), -9999);
    EXPECT_EQ(file.dimensions("T_SOISNO"), (Words{"column", "lev3"}));
    Values soil;
    for (int i = 0; i < 3 * model.size(Level::column); ++i) {
      soil.push_back(model.value(model.states[0], i / 3, i % 3, 6));
    }
    EXPECT_EQ(file.values("T_SOISNO"), soil);
    Values parents;
    for (const auto& pft : model.points[Level::pft]) parents.push_back(pft.parent + 1);
    EXPECT_EQ(file.values("pfts1d_column_index"), parents);
  });
}

TEST_F(StartTypes, TheClockIsKnownBeforeAnythingIsRegistered) {
  on_ranks(3, [&](MPI_Comm comm) {
    const std::string where = "output_dir: " + folder + "\n";
    EXPECT_FALSE(resume_point(comm, Config::from_text(where + "finidat: " + restart)));
    for (const auto& how : {resume, "caseid: b\nstart_type: branch\nnrevsn: " + restart}) {
      const ResumePoint point = resume_point(comm, Config::from_text(where + how)).value();
      EXPECT_EQ(point.nstep, 6);
      EXPECT_EQ(point.now, (Date{2000, 1, 2, 43200}));
      EXPECT_EQ(point.clock.start, model.clock.start);
      EXPECT_EQ(point.clock.dt, 6h);
    }
  });
}

TEST_F(StartTypes, FinidatGivesTheStateButNotTheClockOrTheAverages) {
  model.clock.start = {1850, 1, 1};
  run(model, {.folder = scratch / "hybrid",
              .config = daily + "finidat: " + restart + "\n",
              .ranks = 3,
              .until = 4,
              .started = [](Recorder& io, Host& host) {
                EXPECT_EQ(io.start_type(), StartType::startup);
                EXPECT_EQ(io.nstep(), 0);
                EXPECT_TRUE(host.has_state_of(6));
              }});
  on_root([&] {
    const NetcdfFile file(scratch / "hybrid/case.elm.h0.1850-01-02-00000.nc");
    expect_gridded_record(file, model, 0, {1, 4});
  });
}

TEST_F(StartTypes, ContinueTakesItsDatesFromTheRestart) {
  model.clock.start = {1, 1, 1};
  run(model, {.folder = folder,
              .config = daily + resume + "finidat: ignored.nc\n",
              .started = [](Recorder& io, Host&) {
                EXPECT_EQ(io.start_type(), StartType::continue_run);
                EXPECT_EQ(io.now(), (Date{2000, 1, 2, 43200}));
              }});
}

TEST_F(StartTypes, TheCalendarOfATapeIsTheRestartsToo) {
  model.clock.start = {1, 1, 1, 43200};
  const std::string by_calendar = all_fields_on(2, model) + "hist_nhtfrq(2): daily\n";
  run(model, {.folder = folder, .config = daily + resume + by_calendar, .until = 12});
  on_root([&] {
    const NetcdfFile file(folder + "/case.elm.h1.2000-01-03-00000.nc");
    EXPECT_EQ(file.values("nstep"), (Values{8, 12}));
  });
}

TEST_F(StartTypes, AChangedTapeIsRefusedAndTheSuggestedBranchWorks) {
  const std::string changed = "hist_nhtfrq: -18\nhist_mfilt: 3\n";
  EXPECT_TRUE(is_refused(model, {.folder = folder, .config = changed + resume}, ErrorKind::config,
                         {"hist_nhtfrq", "1 day", "18 hours", "branch"}));
  std::string before;
  on_root([&] { before = contents_of(history); });
  const std::string without_ending = restart.substr(0, restart.size() - 3);
  run(model, {.folder = folder,
              .config = changed + "caseid: b\nstart_type: branch\nnrevsn: " + without_ending + "\n",
              .until = 9});
  on_root([&] {
    EXPECT_TRUE(contents_of(history) == before);
    expect_gridded_record(NetcdfFile(only_file(folder, "b.elm.h0.")), model, 0, {7, 9});
  });
}

TEST_F(StartTypes, ABranchDropsPartialAveragesAndNeedsANewName) {
  Job branch{.folder = scratch / "branch",
             .config = daily + "start_type: branch\nnrevsn: " + restart + "\n",
             .until = 8};
  EXPECT_TRUE(is_refused(model, branch, ErrorKind::config, {"brnch_retain_casename"}));
  branch.config += "brnch_retain_casename: true\n";
  run(model, branch);
  on_root([&] {
    const NetcdfFile file(only_file(branch.folder, ".h0."));
    EXPECT_EQ(file.values("time_bounds"), (Values{1.5, 2}));
    expect_gridded_record(file, model, 0, {7, 8});
  });
}

TEST_F(StartTypes, ANewTapeStartsAtOnceAndADroppedOneIsLogged) {
  const Outcome outcome =
      run(model, {.folder = folder,
                  .config = resume + "hist_empty_htapes: true\n" + all_fields_on(2, model),
                  .until = 8});
  on_root([&] {
    EXPECT_TRUE(mentions(outcome.log, {"tape 1"}));
    const NetcdfFile file(only_file(folder, ".h1."));
    EXPECT_EQ(file.values("time_bounds"), (Values{1.5, 2}));
    expect_gridded_record(file, model, 0, {7, 8});
  });
}

TEST_F(StartTypes, ContinuingForAShorterTimeLeavesNoStaleRecord) {
  run(model, {.folder = folder, .config = daily + resume, .until = 16});
  on_root([&] { EXPECT_EQ(NetcdfFile(history).length("time"), 3U); });
  // From here on the run takes another course.
  for (auto& field : model.fields) field.missing_share = 0;
  const Outcome shorter = run(model, {.folder = folder, .config = daily + resume, .until = 7});
  const std::string later = "case.elm.h0.2000-01-05-00000.nc";
  on_root([&] {
    EXPECT_EQ(NetcdfFile(history).values("time"), Values{0.5});
    EXPECT_TRUE(mentions(shorter.log, {later}));
  });
  run(model, {.folder = folder, .config = daily + resume, .until = 16});
  on_root([&] {
    EXPECT_EQ(NetcdfFile(history).values("time"), (Values{0.5, 1.5, 2.5}));
    EXPECT_EQ(NetcdfFile(folder + "/" + later).length("time"), 1U);
    expect_gridded_record(NetcdfFile(folder + "/" + later), model, 0, {13, 16});
  });
}

TEST_F(StartTypes, ContinueNeedsThePartFilledFileButNoFullOne) {
  const Job job{.folder = folder, .config = daily + resume, .until = 13, .restarts = {13}};
  on_root([&] { fs::rename(history, scratch / "archived"); });
  EXPECT_TRUE(is_refused(model, job, ErrorKind::io, {"case.elm.h0.2000-01-02-00000.nc"}));
  on_root([&] { fs::rename(scratch / "archived", history); });
  run(model, job);
  on_root([&] { fs::remove(history); });
  run(model, {.folder = folder, .config = daily + resume, .until = 16});
  on_root([&] {
    expect_gridded_record(NetcdfFile(only_file(folder, ".h0.")), model, 0, {13, 16});
  });
}

TEST_F(StartTypes, AStartupReplacesAnEarlierRunOnlyWithOverwrite) {
  Job again{.folder = folder, .config = daily, .until = 4};
  on_root([&] { fs::copy(folder, scratch / "copy"); });
  EXPECT_TRUE(is_refused(model, again, ErrorKind::config, {"overwrite", "case.elm."}));
  on_root([&] { expect_same_files(folder, scratch / "copy"); });
  model = typical_model({.seed = 2});
  again.config += "overwrite: true\n";
  run(model, again);
  on_root([&] { expect_gridded_record(NetcdfFile(history), model, 0, {1, 4}); });
}

TEST_F(StartTypes, RestartsFollowTheScheduleFromThisSegmentsStart) {
  std::vector<std::int64_t> due;
  run(model, {.folder = folder,
              .config = daily + resume + "restart_option: ndays\nrestart_n: 1\n",
              .until = 15,
              .before_step = [&](Recorder& io, Host&) {
                if (io.restart_due()) due.push_back(io.nstep() + 1);
              }});
  run(model, {.folder = folder, .config = daily + resume + "restart_option: end\n", .until = 17});
  on_root([&] {
    EXPECT_EQ(due, (std::vector<std::int64_t>{10, 14}));
    EXPECT_EQ(names_in(folder, ".r."),
              (Words{"case.elm.r.2000-01-02-43200.nc", "case.elm.r.2000-01-03-43200.nc",
                     "case.elm.r.2000-01-04-43200.nc", "case.elm.r.2000-01-05-21600.nc"}));
  });
}

TEST_F(StartTypes, RestartKeepRemovesOnlyThisCasesOlderSets) {
  const std::string stranger = folder + "/other.elm.r.1999-01-01-00000.nc";
  on_root([&] { fs::copy(restart, stranger); });
  const Outcome outcome = run(model, {.folder = folder,
                                      .config = daily + resume + "restart_keep: 2\n",
                                      .until = 9,
                                      .restarts = {7, 8, 9}});
  on_root([&] {
    EXPECT_EQ(names_in(folder, "case.elm.r"),
              (Words{"case.elm.r.2000-01-03-00000.nc", "case.elm.r.2000-01-03-21600.nc",
                     "case.elm.rh0.2000-01-03-00000.nc", "case.elm.rh0.2000-01-03-21600.nc"}));
    EXPECT_TRUE(fs::exists(stranger));
    for (const auto& path : outcome.files) EXPECT_TRUE(fs::exists(path)) << path;
  });
}

TEST_F(StartTypes, RestartKeepSparesTheNewSetWhenAnAbandonedRunLeftLaterOnes) {
  std::string pointer;
  on_root([&] { pointer = contents_of(folder + "/rpointer.lnd"); });
  run(model, {.folder = folder, .config = daily + resume, .until = 12, .restarts = {12}});
  on_root([&] { write_file(folder + "/rpointer.lnd", pointer); });
  const std::string keep_one = daily + resume + "restart_keep: 1\n";
  run(model, {.folder = folder, .config = keep_one, .until = 7, .restarts = {7}});
  run(model, {.folder = folder, .config = keep_one, .started = [](Recorder& io, Host&) {
                EXPECT_EQ(io.nstep(), 7);
              }});
}

TEST_F(StartTypes, ANamedRestartLeavesThePointerAlone) {
  const std::string named = scratch / "spun up.nc";
  run(model, {.folder = folder,
              .config = daily + resume,
              .until = 7,
              .after_step = [&](Recorder& io, Host&) { io.write_restart(named); }});
  on_root([&] {
    EXPECT_TRUE(mentions(contents_of(folder + "/rpointer.lnd"), {"2000-01-02-43200"}));
    EXPECT_EQ(names_in(folder).size(), 4U);
  });
  run(model, {.folder = scratch / "branch",
              .config = "caseid: b\nstart_type: branch\nnrevsn: " + named + "\n",
              .started = [](Recorder& io, Host& host) {
                EXPECT_EQ(io.nstep(), 7);
                EXPECT_TRUE(host.has_state_of(7));
              }});
}

TEST_F(StartTypes, RestartKeepSparesTheBranchPointInEveryLaterJob) {
  const std::string branch = scratch / "branch";
  const std::string origin = branch + "/case.elm.r.2000-01-02-43200.nc";
  on_root([&] { fs::copy(folder, branch); });
  const std::string keep_one = daily + "restart_keep: 1\n";
  run(model, {.folder = branch,
              .config = keep_one +
                        "start_type: branch\nbrnch_retain_casename: true\nnrevsn: " + origin + "\n",
              .until = 7,
              .restarts = {7}});
  for (const int step : {8, 9}) {
    run(model, {.folder = branch, .config = keep_one + resume, .until = step, .restarts = {step}});
  }
  on_root([&] {
    EXPECT_EQ(names_in(branch, "case.elm.r."),
              (Words{"case.elm.r.2000-01-02-43200.nc", "case.elm.r.2000-01-03-21600.nc"}));
  });
}

TEST_F(StartTypes, ANamedRestartReplacesNoPartOfTheLastCheckpoint) {
  run(model,
      {.folder = folder, .config = daily + resume, .started = [&](Recorder& io, Host&) {
         for (const auto& path : {restart, history, folder + "/case.elm.rh0.2000-01-02-43200.nc"}) {
           EXPECT_TRUE(throws([&] { io.write_restart(path); }, ErrorKind::usage, {path}));
         }
       }});
}

}  // namespace
}  // namespace landio::test
