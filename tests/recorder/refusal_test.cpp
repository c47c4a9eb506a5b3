#include <algorithm>
#include <filesystem>

#include "tests/recorder/job.hpp"

// A restart that is not this run's, or not whole, is never loaded.
namespace landio::test {
namespace {

class Refusal : public testing::Test {
 protected:
  Refusal() { run(model, {.folder = folder, .config = tape, .until = 6, .restarts = {2, 6}}); }

  [[nodiscard]] testing::AssertionResult refuses(ErrorKind kind, const Words& words) const {
    return is_refused(model, {.folder = folder, .config = tape + resume, .ranks = 3}, kind, words);
  }

  static void edit(const std::string& path, const std::function<void(std::string&)>& change) {
    on_root([&] {
      std::string bytes = contents_of(path);
      change(bytes);
      write_file(path, bytes);
    });
  }

  // Flips the lowest bit of the variable's first value, through NetCDF-C.
  static void flip_a_bit(const std::string& path, const std::string& variable) {
    on_root([&] {
      const NetcdfFile file(path, NC_WRITE);
      std::string bytes = file.bytes(variable);
      bytes[0] ^= 1;
      nc_check(nc_put_var(file.id(), file.id(variable), bytes.data()));
    });
  }

  Scratch scratch;
  Model model = typical_model();
  std::string folder = scratch.path();
  std::string tape = "hist_nhtfrq: 4\nhist_mfilt: 3\n";
  std::string older = "case.elm.r.2000-01-01-43200.nc";
  std::string newer = "case.elm.r.2000-01-02-43200.nc";
  std::string buffers = "case.elm.rh0.2000-01-02-43200.nc";
  std::string pointer = scratch / "rpointer.lnd";
};

TEST_F(Refusal, AnotherLandMaskOfTheSameSize) {
  ASSERT_NE(model.ids.back() - model.ids.front(), 6) << "there must be ocean between the cells";
  for (int cell = 0; cell < 7; ++cell) model.ids[cell] = model.ids[0] + cell;
  EXPECT_TRUE(refuses(ErrorKind::bad_file, {newer, "grid"}));
}

TEST_F(Refusal, OtherCoordinates) {
  for (double& longitude : model.lon) longitude += 1;
  EXPECT_TRUE(refuses(ErrorKind::bad_file, {newer, "lon"}));
}

TEST_F(Refusal, AnotherSubgridOfTheSameSize) {
  auto& pfts = model.points[Level::pft];
  const auto pair = std::adjacent_find(pfts.begin(), pfts.end(), [](Point a, Point b) {
    return a.cell == b.cell && a.parent != b.parent;
  });
  std::swap(pair[0].parent, pair[1].parent);
  EXPECT_TRUE(refuses(ErrorKind::bad_file, {newer, "pft"}));
  EXPECT_TRUE(is_refused(model, {scratch / "hybrid", "finidat: " + scratch / newer + "\n"},
                         ErrorKind::bad_file, {newer, "pft"}));
}

TEST_F(Refusal, OtherLandunitTypes) {
  ++model.points[Level::landunit][2].type;
  EXPECT_TRUE(refuses(ErrorKind::bad_file, {newer, "land"}));
}

TEST_F(Refusal, StateOfAnotherShape) {
  model.states[0].layers = 2;
  EXPECT_TRUE(refuses(ErrorKind::bad_file, {newer, "T_SOISNO"}));
}

TEST_F(Refusal, AnotherStepOrCalendar) {
  model.clock.dt /= 2;
  EXPECT_TRUE(refuses(ErrorKind::config, {"21600", "10800"}));
  model.clock = {Calendar::gregorian, {2000, 1, 1}, model.clock.dt * 2};
  EXPECT_TRUE(refuses(ErrorKind::config, {"noleap", "gregorian"}));
}

TEST_F(Refusal, AnyChangeToATapeWithOldAndNewValues) {
  const std::vector<std::pair<std::string, Words>> changes{
      {"hist_mfilt: 5\n", {"hist_mfilt", "3", "5"}},
      {"hist_mfilt: 3\nhist_ndens: 1\n", {"hist_ndens"}},
      {"hist_mfilt: 3\nhist_dov2xy: false\n", {"hist_dov2xy"}},
      {"hist_mfilt: 3\nhist_fexcl1: [GPP]\n", {"GPP"}},
      {"hist_mfilt: 3\nhist_fincl1: ['TSOI:X']\n", {"TSOI"}},
      {"hist_mfilt: 3\nhist_region: {lat: [-90, 10], lon: [0, 360]}\n", {"hist_region"}}};
  for (const auto& [change, words] : changes) {
    tape = "hist_nhtfrq: 4\n" + change;
    EXPECT_TRUE(refuses(ErrorKind::config, words)) << change;
  }
}

TEST_F(Refusal, ABadPointerWithTheListOfCompleteSets) {
  on_root([&] { std::filesystem::remove(pointer); });
  EXPECT_TRUE(refuses(ErrorKind::io, {"rpointer.lnd", older, newer}));
  on_root([&] { write_file(pointer, ""); });
  EXPECT_TRUE(refuses(ErrorKind::bad_file, {"rpointer.lnd", older, newer}));
  on_root([&] { write_file(pointer, "case.elm.r.2001-01-01-00000.nc\n"); });
  EXPECT_TRUE(refuses(ErrorKind::io, {"case.elm.r.2001-01-01-00000.nc", older, newer}));
}

TEST_F(Refusal, TheListLeavesOutASetThatIsNotWhole) {
  on_root([&] {
    std::filesystem::remove(pointer);
    std::filesystem::remove(scratch / buffers);
  });
  const Outcome outcome = try_run(model, {.folder = folder, .config = tape + resume});
  on_root([&] {
    ASSERT_TRUE(is_error(outcome.error, ErrorKind::io, {older}));
    EXPECT_FALSE(mentions(outcome.error->what(), {newer}));
  });
}

TEST_F(Refusal, ButAPointerRetypedByHandWorks) {
  for (const auto& line : {older, "./" + older + "   \r\n", scratch / older + "\n\n"}) {
    on_root([&] { write_file(pointer, line); });
    run(model, {.folder = folder, .config = tape + resume, .started = [](Recorder& io, Host& host) {
                  EXPECT_EQ(io.nstep(), 2);
                  EXPECT_TRUE(host.has_state_of(2));
                }});
  }
}

TEST_F(Refusal, ATruncatedRestart) {
  edit(scratch / newer, [](std::string& bytes) { bytes.resize(bytes.size() - 4); });
  EXPECT_TRUE(refuses(ErrorKind::bad_file, {newer, older}));
}

TEST_F(Refusal, AFlippedBitOfState) {
  flip_a_bit(scratch / newer, "leafc");
  EXPECT_TRUE(refuses(ErrorKind::bad_file, {newer, "leafc", older}));
}

TEST_F(Refusal, AFlippedBitOfTheClock) {
  flip_a_bit(scratch / newer, "timemgr_rst_curr_ymd");
  EXPECT_TRUE(refuses(ErrorKind::bad_file, {newer, "timemgr_rst_curr_ymd", older}));
}

TEST_F(Refusal, AZeroedBlockOfPartialAverages) {
  edit(scratch / buffers, [](std::string& bytes) { std::fill(bytes.end() - 256, bytes.end(), 0); });
  EXPECT_TRUE(refuses(ErrorKind::bad_file, {buffers, older}));
}

TEST_F(Refusal, ADamagedName) {
  edit(scratch / newer, [](std::string& bytes) { bytes.at(bytes.find("albedo")) = 'b'; });
  EXPECT_TRUE(refuses(ErrorKind::bad_file, {newer, older}));
}

TEST_F(Refusal, PartialAveragesOfAnotherDate) {
  on_root([&] {
    write_file(scratch / buffers, contents_of(scratch / "case.elm.rh0.2000-01-01-43200.nc"));
  });
  EXPECT_TRUE(refuses(ErrorKind::bad_file, {buffers}));
}

TEST_F(Refusal, APartFilledFileThatLostItsRecord) {
  const std::string history = "case.elm.h0.2000-01-02-00000.nc";
  edit(scratch / history, [](std::string& bytes) { bytes.resize(bytes.size() - 40); });
  EXPECT_TRUE(refuses(ErrorKind::bad_file, {history}));
}

TEST_F(Refusal, AndARefusedRunCutsNoRecord) {
  run(model, {.folder = folder, .config = tape + resume, .until = 8});
  flip_a_bit(scratch / newer, "leafc");
  EXPECT_TRUE(refuses(ErrorKind::bad_file, {newer}));
  on_root([&] { EXPECT_EQ(NetcdfFile(only_file(folder, ".h0.")).length("time"), 2U); });
}

}  // namespace
}  // namespace landio::test
