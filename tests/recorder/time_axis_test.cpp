#include <numeric>

#include "tests/recorder/job.hpp"

namespace landio::test {
namespace {

using namespace std::chrono_literals;

class TimeAxis : public testing::Test {
 protected:
  TimeAxis() {
    model.clock.dt = 24h;
    model.fields = {{.name = "T"}};
  }

  [[nodiscard]] NetcdfFile history() const { return NetcdfFile(only_file(scratch.path(), ".h0.")); }

  Scratch scratch;
  Model model{{.levels = {}}};
};

TEST_F(TimeAxis, JanuaryOfYearOneIsStampedInItsMiddle) {
  model.clock = {.start = {1, 1, 1}, .dt = 1800s};
  run(model, {.folder = scratch.path(), .ranks = 1, .until = 1490});
  on_root([&] {
    EXPECT_EQ(names_in(scratch.path()), Words{"case.elm.h0.0001-01.nc"});
    const NetcdfFile file = history();
    EXPECT_EQ(file.type("time"), NC_DOUBLE);
    EXPECT_EQ(file.values("time"), Values{15.5});
    EXPECT_EQ(file.values("time_bounds"), (Values{0, 31}));
    EXPECT_EQ(file.text("time", "units"), "days since 0001-01-01 00:00:00");
    EXPECT_EQ(file.text("time", "calendar"), "noleap");
    EXPECT_EQ(file.text("time", "bounds"), "time_bounds");
    EXPECT_EQ(file.values("mcdate"), Values{10201});
    EXPECT_EQ(file.values("mcsec"), Values{0});
    EXPECT_EQ(file.values("mdcur"), Values{31});
    EXPECT_EQ(file.values("mscur"), Values{0});
    EXPECT_EQ(file.values("nstep"), Values{1488});
    expect_gridded_record(file, model, 0, {1, 1488});
  });
}

TEST_F(TimeAxis, MonthsHaveTheirCalendarsLengths) {
  const std::vector<std::pair<Calendar, Values>> cases{{Calendar::noleap, {0, 31, 31, 59}},
                                                       {Calendar::gregorian, {0, 31, 31, 60}},
                                                       {Calendar::all_leap, {0, 31, 31, 60}},
                                                       {Calendar::day360, {0, 30, 30, 60}}};
  for (const auto& entry : cases) {
    model.clock.calendar = entry.first;
    run(model, {.folder = scratch.path(),
                .config = "hist_mfilt: 12\noverwrite: true\n",
                .ranks = 1,
                .until = 61});
    on_root([&] { EXPECT_EQ(history().values("time_bounds"), entry.second); });
  }
}

TEST_F(TimeAxis, SnapshotsKeepTheirOwnTime) {
  run(model, {.folder = scratch.path(),
              .config = "hist_nhtfrq: [2 days, 2 days]\nhist_fincl1: ['T:A', 'T:I']\n"
                        "hist_fincl2: ['T:I']\n",
              .until = 2});
  on_root([&] {
    EXPECT_EQ(history().values("time"), Values{1});
    EXPECT_EQ(history().values("time_instant"), Values{2});
    EXPECT_TRUE(mentions(history().text("T_inst", "ancillary_variables"), {"time_instant"}));
    EXPECT_EQ(NetcdfFile(only_file(scratch.path(), ".h1.")).values("time"), Values{2});
  });
}

TEST_F(TimeAxis, TheStampCanBeTheEnd) {
  run(model,
      {.folder = scratch.path(), .config = "hist_nhtfrq: 2\nhist_time_stamp: end\n", .until = 2});
  on_root([&] {
    EXPECT_EQ(history().values("time"), Values{2});
    EXPECT_EQ(history().values("time_bounds"), (Values{0, 2}));
  });
}

TEST_F(TimeAxis, AYearHas365TouchingRecordsAndABranchJoinsOn) {
  const std::string daily = "hist_nhtfrq: -24\nhist_mfilt: 400\n";
  run(model, {.folder = scratch.path(),
              .config = daily,
              .ranks = 1,
              .until = 365,
              .restarts = {365},
              .started = [](Recorder& io, Host&) { io.step(0); }});
  run(model, {.folder = scratch / "branch",
              .config = daily + "caseid: b\nstart_type: branch\nnrevsn: " +
                        scratch / "case.elm.r.2001-01-01-00000.nc\n",
              .until = 367});
  on_root([&] {
    Values bounds;
    for (int day = 0; day < 365; ++day) bounds.insert(bounds.end(), {day + 0.0, day + 1.0});
    EXPECT_EQ(history().values("time_bounds"), bounds);
    const NetcdfFile branch(only_file(scratch / "branch", ".h0."));
    EXPECT_EQ(branch.values("time_bounds"), (Values{365, 366, 366, 367}));
    EXPECT_EQ(branch.text("time", "units"), history().text("time", "units"));
  });
}

TEST_F(TimeAxis, HalfHoursAreExactAfterTwoThousandYears) {
  model.clock = {.start = {2000, 1, 1}, .dt = 1800s, .reference = Date{1, 1, 1}};
  run(model, {.folder = scratch.path(), .config = "hist_nhtfrq: 1\nhist_mfilt: 5\n", .until = 5});
  on_root([&] {
    EXPECT_EQ(history().text("time", "units"), "days since 0001-01-01 00:00:00");
    const Values time = history().values("time");
    for (int n = 0; n < 5; ++n) {
      EXPECT_NEAR(time.at(n) * 86400, 1999 * 365 * 86400.0 + 1800 * n + 900, 1e-3);
    }
    EXPECT_EQ(history().values("mcsec"), (Values{1800, 3600, 5400, 7200, 9000}));
  });
}

TEST_F(TimeAxis, AMidMonthRestartLeavesTheMonthsAlone) {
  const std::string tape = "hist_mfilt: 12\n";
  run(model, {.folder = scratch.path(), .config = tape, .until = 14, .restarts = {14}});
  run(model, {.folder = scratch.path(), .config = tape + resume, .ranks = 1, .until = 90});
  on_root([&] {
    EXPECT_EQ(history().values("time_bounds"), (Values{0, 31, 31, 59, 59, 90}));
    expect_gridded_record(history(), model, 0, {1, 31});
  });
}

TEST_F(TimeAxis, JobsShorterThanAFileAddToIt) {
  model.clock.start = {2000, 8, 1};
  const std::string tape =
      "hist_nhtfrq: -24\nhist_mfilt: 31\nrestart_option: ndays\nrestart_n: 10\n";
  for (const int until : {10, 20, 30, 31}) {
    run(model,
        {.folder = scratch.path(), .config = until == 10 ? tape : tape + resume, .until = until});
  }
  on_root([&] {
    Values middles(31);
    std::iota(middles.begin(), middles.end(), 0.5);
    EXPECT_EQ(history().values("time"), middles);
    for (int day = 1; day <= 31; ++day)
      expect_gridded_record(history(), model, day - 1, {day, day});
  });
}

}  // namespace
}  // namespace landio::test
