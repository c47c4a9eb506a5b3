#include <sys/inotify.h>
#include <unistd.h>

#include <array>
#include <filesystem>

#include "restart/seal/verify.hpp"
#include "tests/recorder/counter.hpp"

// No sequence of calls and jobs mislabels, replaces or prunes the last good checkpoint.
namespace landio::test {
namespace {

class LastCheckpoint : public Jobs {
 protected:
  static void put_carbon(Counter& model) { model.io.put("carbon", Level::column, model.x); }
  static void save_with_carbon(Counter& model) {
    model.run(1);
    put_carbon(model);
    model.io.write_restart();
  }
  static void expect_no_restart(Counter& model, const Words& words) {
    EXPECT_TRUE(throws([&] { model.io.begin_restart(); }, ErrorKind::usage, words));
    EXPECT_TRUE(throws([&] { model.io.write_restart(); }, ErrorKind::usage, words));
  }

  std::string keep_one = "restart_keep: 1\n";
};

TEST_F(LastCheckpoint, NoRestartFollowsARefusedStepUntilItIsTaken) {
  job(keep_one, [&](Counter& model) {
    model.run_and_save(2);
    model.run(1);
    for (double& weight : model.weight) weight = 1.5;
    EXPECT_TRUE(throws([&] { model.run(1); }, ErrorKind::usage));
    expect_no_restart(model, {"step was refused"});
    EXPECT_TRUE(throws([&] { model.io.write_restart(scratch / "named.nc"); }, ErrorKind::usage));
    for (double& weight : model.weight) weight = 1;
    model.io.step(4);
    model.io.write_restart();
  });
  expect_to_resume("", 4);
}

TEST_F(LastCheckpoint, AMissingPutIsRefusedInThisJobAndTheNext) {
  job(keep_one, [](Counter& model) {
    save_with_carbon(model);
    model.run(1);
    expect_no_restart(model, {"step 2 lacks carbon", "carbon:dropped"});
  });
  job(resume + keep_one, [](Counter& model) { expect_no_restart(model, {"step 1 lacks carbon"}); });
  job(resume + keep_one, [](Counter& model) {
    EXPECT_TRUE(model.io.get("carbon", Level::column, model.x));
    model.run(1);
    expect_no_restart(model, {"step 2 lacks carbon"});
    put_carbon(model);
    model.io.write_restart();
  });
  expect_steps(".r.", {2});
}

TEST_F(LastCheckpoint, ARefusedRestartLeavesNoStalePutForALaterOne) {
  job("", [](Counter& model) {
    model.io.put("water", Level::column, model.x);
    save_with_carbon(model);
    model.run(1);
    put_carbon(model);
    expect_no_restart(model, {"lacks water"});
    model.run(1);
    model.io.put("water", Level::column, model.x);
    expect_no_restart(model, {"lacks carbon"});
  });
}

TEST_F(LastCheckpoint, NorDoesOneThatFollowedARefusedStep) {
  job("", [](Counter& model) {
    save_with_carbon(model);
    model.run(1);
    EXPECT_TRUE(throws([&] { model.io.step(9); }, ErrorKind::usage));
    put_carbon(model);
    expect_no_restart(model, {"step was refused"});
    model.run(2);
    expect_no_restart(model, {"lacks carbon"});
  });
}

TEST_F(LastCheckpoint, StateMayBeDroppedAndTheLastSetWithItStays) {
  job(keep_one, [](Counter& model) {
    save_with_carbon(model);
    save_with_carbon(model);
    model.io.set_attribute("carbon:dropped", 1);
    model.run_and_save(1);
    save_with_carbon(model);
  });
  expect_steps(".r.", {4});
  expect_logged(job(resume + keep_one, saving({5, 6})), {"step 5 lacks carbon"});
  expect_steps(".r.", {4, 6});
}

TEST_F(LastCheckpoint, AHostMayRenameStateOrReadItOnlyFromFinidat) {
  job("", save_with_carbon);
  const std::string first = scratch / "case.elm.r.2000-01-01-03600.nc";
  job("caseid: b\nrpntfil: b\nfinidat: " + first + "\n", [](Counter& model) {
    EXPECT_TRUE(model.io.get("carbon", Level::column, model.x));
    model.run_and_save(1);
  });
  job(resume, [](Counter& model) {
    EXPECT_TRUE(model.io.get("carbon", Level::column, model.x));
    model.run(1);
    model.io.put("soil_carbon", Level::column, model.x);
    model.io.write_restart();
  });
}

TEST_F(LastCheckpoint, ARunPrunesOnlyItsOwnSets) {
  job("", saving({1, 2, 3}));
  job("restart_keep: 1\nstart_type: branch\nbrnch_retain_casename: true\nnrevsn: " +
          scratch / "case.elm.r.2000-01-01-10800.nc\n",
      saving({4, 5}));
  job(resume + "restart_keep: 1\n", saving({6}));
  expect_steps(".r.", {1, 2, 3, 6});
}

TEST_F(LastCheckpoint, TheLastSetWithFiniteStateStays) {
  job("restart_keep: 1\n", [](Counter& model) {
    saving({1, 2})(model);
    for (double& value : model.x) value = std::numeric_limits<double>::quiet_NaN();
    saving({3, 4})(model);
  });
  job(resume + "restart_keep: 1\n", saving({5}));
  expect_steps(".r.", {2, 5});
  on_root([&] {
    EXPECT_EQ(verify_pointer(scratch / "rpointer.lnd").front().not_finite, Words{"x (1 of 1)"});
    EXPECT_EQ(verify_restart_file(scratch / "case.elm.r.2000-01-01-07200.nc").not_finite, Words{});
  });
}

TEST_F(LastCheckpoint, KeptSetsAreNotOpenedAgainAndAgain) {
  job("restart_keep: 4\n", [&](Counter& model) {
    saving({1, 2, 3, 4, 5})(model);
    const int watcher = inotify_init1(IN_NONBLOCK);
    const std::string kept = scratch / "case.elm.r.2000-01-01-14400.nc";
    EXPECT_GE(inotify_add_watch(watcher, kept.c_str(), IN_OPEN), 0);
    saving({6, 7})(model);
    std::array<char, 256> events{};
    EXPECT_LT(read(watcher, events.data(), events.size()), 0);
    close(watcher);
  });
  expect_steps(".r.", {4, 5, 6, 7});
}

TEST_F(LastCheckpoint, AContinueRunReplacesOnlyNamedRestartsOfItsOwn) {
  const std::string initial = scratch / "initial.nc";
  const std::string latest = scratch / "latest.nc";
  job("", [&](Counter& model) { model.io.write_restart(initial); });
  job("finidat: " + initial + "\n", [&](Counter& model) {
    saving({1, 2})(model);
    model.io.write_restart(latest);
  });
  on_root([&] { write_file(scratch / "surface.nc", "precious"); });
  job(resume, [&](Counter& model) {
    for (const std::string& path : {initial, scratch / "surface.nc"}) {
      EXPECT_TRUE(throws([&] { model.io.write_restart(path); }, ErrorKind::config, {"overwrite"}));
    }
    const std::string older_set = scratch / "case.elm.r.2000-01-01-03600.nc";
    EXPECT_TRUE(throws([&] { model.io.write_restart(older_set); }, ErrorKind::usage));
    model.io.write_restart(latest);
  });
}

TEST_F(LastCheckpoint, UnsavedStepsAreLoggedOrSavedAtTheEnd) {
  const std::string every_two = "restart_option: nsteps\nrestart_n: 2\n";
  const auto three_steps = [](Counter& model) { model.run(3); };
  expect_logged(job(every_two, three_steps), {"after step 2", "restart_at_end"});
  EXPECT_EQ(job(resume + every_two + "restart_at_end: true\n", three_steps), "");
  expect_steps(".r.", {2, 4, 5});
}

TEST_F(LastCheckpoint, DatedPointersComeAndGoWithTheirSets) {
  const std::string dated = hourly + "inst_suffix: _0001\nrestart_dated_pointers: true\n";
  job(dated + "restart_keep: 2\n", saving({1, 2, 3}));
  expect_steps("rpointer.lnd_0001.", {2, 3});
  expect_refused(resume + dated + "resume_date: 2000-01-01-03600\n", ErrorKind::config,
                 {"resume_date", "2000-01-01-03600", "2000-01-01-10800"});
  const std::string earlier = dated + "resume_date: 2000-01-01-07200\n";
  on_ranks(2, [&](MPI_Comm comm) {
    const auto config = Config::from_text(resume + earlier + "output_dir: " + scratch.path());
    EXPECT_EQ(resume_point(comm, config).value().nstep, 2);
  });

  // A start that is refused moves no pointer; one that cuts the history back must.
  const std::string part_filled = scratch / "case.elm_0001.h0.2000-01-01-03600.nc";
  on_root([&] { std::filesystem::rename(part_filled, scratch / "archived"); });
  expect_refused(resume + earlier, ErrorKind::io, {"part-filled"});
  on_root([&] { std::filesystem::rename(scratch / "archived", part_filled); });
  expect_to_resume(dated, 3);
  expect_to_resume(earlier, 2);
  expect_to_resume(dated, 2);

  job(dated + "overwrite: true\n", [](Counter&) {});
  on_root([&] { EXPECT_EQ(names_in(scratch.path(), "rpointer"), Words{}); });
}

TEST_F(LastCheckpoint, ResumeDateAlsoHoldsWithoutDatedPointersAndForABranch) {
  job("", saving({1}));
  expect_to_resume("resume_date: 2000-01-01-03600\n", 1);
  expect_refused("caseid: b\nstart_type: branch\nresume_date: 2000-01-02-00000\nnrevsn: " +
                     scratch / "case.elm.r.2000-01-01-03600.nc\n",
                 ErrorKind::config, {"resume_date"});
}

TEST_F(LastCheckpoint, ChangeableTypesAreWrittenAsTheyAreAndNotCompared) {
  const std::string tapes = hourly + "hist_nhtfrq(2): 2\nhist_dov2xy(2): false\nhist_fincl2: [X]\n";
  const auto retype = [](Counter& model) {
    model.run(1);
    for (int& type : model.type) type = 4;
    model.run_and_save(1);
  };
  job(tapes, retype, true);
  on_root([&] {
    EXPECT_EQ(NetcdfFile(only_file(scratch.path(), ".r.")).values("cols1d_ityplun"), Values{4});
    EXPECT_EQ(NetcdfFile(only_file(scratch.path(), ".h1.")).values("cols1d_itype_col"), Values{4});
    EXPECT_EQ(NetcdfFile(history).values("X"), (Values{1, static_cast<float>(missing)}));
  });
  expect_refused(resume + tapes, ErrorKind::bad_file, {"ityplun"});
  const auto restore = [](Counter& model) {
    EXPECT_TRUE(model.io.get("cols1d_ityp", Level::column, model.type));
    EXPECT_EQ(model.type, std::vector<int>(model.x.size(), 4));
    model.run_and_save(1);
  };
  EXPECT_EQ(job(resume + tapes, restore, true), "");
}

}  // namespace
}  // namespace landio::test
