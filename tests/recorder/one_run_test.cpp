#include <filesystem>

#include "core/files.hpp"
#include "tests/recorder/counter.hpp"

// A case's folder reads as one run, and nothing that a job finished is destroyed unasked.
namespace landio::test {
namespace {

class OneRun : public Jobs {
 protected:
  void expect_records(const std::string& folder, const Values& values) {
    on_root([&] {
      EXPECT_EQ(NetcdfFile(scratch / (folder + base_name(history))).values("X"), values);
    });
  }
  void expect_subfolders(const std::string& part, const Words& names) {
    on_root([&] { EXPECT_EQ(names_in(scratch.path(), part), names); });
  }

  std::string two_a_file = "hist_nhtfrq: 1\nhist_mfilt: 2\n";
};

TEST_F(OneRun, OverwriteRemovesTheLaterFilesAtTheStartButNeverFinidat) {
  job(two_a_file, saving({2, 4, 6}));
  const std::string finidat = scratch / "case.elm.r.2000-01-01-14400.nc";
  const std::string bytes = contents_of(finidat);
  job(hourly + "overwrite: true\nfinidat: " + finidat + "\n", saving({3}));
  expect_steps(".h0.", {1});
  expect_records("", {5, 6, 7});
  expect_steps(".r.", {3, 4});
  expect_logged(job(resume + hourly, saving({4})), {"case.elm.previous.1"});
  EXPECT_EQ(contents_of(scratch / ("case.elm.previous.1/" + base_name(finidat))), bytes);
}

TEST_F(OneRun, LaterRecordsWaitUntilTheRunHasWrittenThemAgain) {
  job(hourly, [](Counter& model) {
    model.run_and_save(1);
    model.run(3);
  });
  expect_logged(job(resume + hourly, saving({2})), {"case.elm.waiting.1", base_name(history)});
  expect_records("", {1, 2});
  expect_records("case.elm.waiting.1/", {1, 2, 3, 4});
  job(resume + hourly, [](Counter& model) { model.run(2); });
  expect_subfolders("waiting", {});
}

TEST_F(OneRun, APointerMovedBackTakesTheLaterFilesOutOfTheSeries) {
  job(two_a_file, saving({2, 4, 6}));
  on_root([&] { write_file(scratch / "rpointer.lnd", "case.elm.r.2000-01-01-07200.nc\n"); });
  job(resume + two_a_file, saving({4}));
  expect_steps(".h0.", {1, 3});
  expect_steps(".r.", {2, 4});
  const Words left{"case.elm.h0.2000-01-01-18000.nc", "case.elm.r.2000-01-01-21600.nc",
                   "case.elm.rh0.2000-01-01-21600.nc"};
  on_root([&] { EXPECT_EQ(names_in(scratch / "case.elm.waiting.1", "case"), left); });
  job(two_a_file + "overwrite: true\n", saving({6}));
  on_root([&] { EXPECT_EQ(names_in(scratch / "case.elm.previous.1", "case"), left); });
}

TEST_F(OneRun, AJobFinishesWhatAKilledOneBeganToSetAside) {
  job(two_a_file, saving({2, 3}));
  const std::string later = "case.elm.h0.2000-01-01-10800.nc";
  on_root([&] {
    make_directories(scratch / "case.elm.aside.tmp");
    std::filesystem::create_hard_link(scratch / later, scratch / ("case.elm.aside.tmp/" + later));
    write_file(scratch / "rpointer.lnd", "case.elm.r.2000-01-01-07200.nc\n");
  });
  expect_to_resume(two_a_file, 2);
  expect_steps(".h0.", {1});
  on_root([&] { EXPECT_EQ(names_in(scratch / "case.elm.waiting.1", ".h0."), Words{later}); });
}

TEST_F(OneRun, ANewRunRetiresThePointerOfTheOld) {
  job(hourly, saving({2}));
  job(hourly + "start_type: branch\nbrnch_retain_casename: true\nnrevsn: " +
          scratch / "case.elm.r.2000-01-01-07200.nc\n",
      [](Counter& model) { model.run(2); });
  expect_refused(resume + hourly, ErrorKind::io, {"rpointer.lnd is missing"});
}

TEST_F(OneRun, ALinkIntoAnArchiveIsNotCutBack) {
  job(hourly, [](Counter& model) {
    model.run_and_save(1);
    model.run(2);
  });
  on_root([&] {
    make_directories(scratch / "archive");
    rename_file(history, scratch / ("archive/" + base_name(history)));
    std::filesystem::create_symlink(scratch / ("archive/" + base_name(history)), history);
  });
  job(resume + hourly, saving({2}));
  expect_records("", {1, 2});
  expect_records("archive/", {1, 2, 3});
}

}  // namespace
}  // namespace landio::test
