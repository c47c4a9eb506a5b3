#include "tests/recorder/counter.hpp"

// Nothing is dropped, or left unread, without a word on every rank.
namespace landio::test {
namespace {

class NothingLost : public Jobs {};

TEST_F(NothingLost, StateThatIsOnlyNamedLikeTheSubgridsIsTheHosts) {
  for (const std::string name : {"soil1d_t", "cols1d_t", "locfnh_old"}) {
    const std::string config = "restart_keep: 1\ncaseid: " + name + "\nrpntfil: " + name + "\n";
    job(config, [&](Counter& model) {
      model.io.put(name, Level::column, model.x);
      model.run_and_save(1);
    });
    const std::string first = scratch / name + ".elm.r.2000-01-01-03600.nc";
    expect_logged(job(config + resume, saving({2})), {"lacks " + name});
    on_root([&] { EXPECT_EQ(NetcdfFile(first).number(name, "interpinic_flag"), 1); });
  }
}

TEST_F(NothingLost, OneRanksWrongLayersAreAnErrorOnAll) {
  const auto view = [](Values& x, Axis a, Axis b) { return layered(layered(x, a), b); };
  job("", [&](Counter& model) {
    Values x(6 * model.x.size());
    const Array values = view(x, model.io.add_axis("two", 2), model.io.add_axis("three", 3));
    for (const char* name : {"A", "B"}) model.io.put(name, Level::column, values);
    model.run_and_save(1);
  });
  // A is read by all ranks together, and B from what was read ahead with it.
  for (const std::string wrong : {"A", "B"}) {
    on_ranks(2, [&](MPI_Comm comm) {
      Counter model(comm, scratch.path(), resume);
      model.io.open_restart();
      const auto get_and_start = [&] {
        for (const std::string name : {"A", "B"}) {
          const std::int64_t first = name == wrong && rank_in(comm) == 1 ? 3 : 2;
          Values x(6 * model.x.size());
          EXPECT_TRUE(
              model.io.get(name, Level::column, view(x, {.size = first}, {.size = 6 / first})));
        }
        model.io.start();
      };
      EXPECT_TRUE(throws(get_and_start, ErrorKind::usage, {"'" + wrong + "'", "3, 2"}));
    });
  }
}

TEST_F(NothingLost, TheLogNamesEachUnfinishedIntervalThatNoRestartHolds) {
  const std::string tapes = "hist_nhtfrq: [0, 2, 3]\nhist_fincl2: [X]\nhist_fincl3: [X]\n";
  const std::string saved = job(tapes, saving({1}));
  const std::string lost = job(tapes + resume, [](Counter& model) { model.run(2); });
  on_root([&] {
    EXPECT_FALSE(mentions(saved, {"unfinished"}));
    EXPECT_TRUE(
        mentions(lost, {"tape 1 has no record of 2000-01-01 00:00:00 to 2000-01-01 03:00:00",
                        "tape 2 has no record of 2000-01-01 02:00:00 to"}));
    EXPECT_FALSE(mentions(lost, {"tape 3"}));
  });
}

TEST_F(NothingLost, APartFilledFileIsCompressedOnceWhateverTheNumberOfJobs) {
  const Model model = typical_model({.rows = 20, .columns = 30, .cells = 100});
  const std::string tape = "hist_nhtfrq: 1\nhist_mfilt: 3\nhist_deflate: 1\n";
  for (const int last : {1, 2, 3}) {
    run(model,
        {scratch.path(), last == 1 ? tape : tape + resume, 2, Layout::root_empty, last, {last}});
    on_root([&] {
      const NetcdfFile file(only_file(scratch.path(), ".h0."));
      EXPECT_EQ(file.length("time"), static_cast<std::size_t>(last));
      EXPECT_EQ(file.format() == NC_FORMAT_CDF5, last < 3);
    });
  }
}

}  // namespace
}  // namespace landio::test
