#include <algorithm>
#include <cfenv>
#include <cmath>
#include <limits>

#include "tests/recorder/job.hpp"

namespace landio::test {
namespace {

constexpr double infinity = std::numeric_limits<double>::infinity();

// As in a debug build of ELM. A trap ends the test program with SIGFPE.
class FloatingPointTraps {
 public:
  FloatingPointTraps() {
    std::feclearexcept(FE_ALL_EXCEPT);
    feenableexcept(traps);
  }
  FloatingPointTraps(const FloatingPointTraps&) = delete;
  FloatingPointTraps& operator=(const FloatingPointTraps&) = delete;
  ~FloatingPointTraps() { fedisableexcept(traps); }

 private:
  static constexpr int traps = FE_INVALID | FE_DIVBYZERO | FE_OVERFLOW;
};

TEST(Traps, GarbageInInactivePointsRaisesNoneAndChangesNothing) {
  const Scratch scratch;
  Model model = typical_model({.rows = 5, .columns = 8, .cells = 30, .weight_in_cell = true});
  for (const char* flag : {"A", "X", "M", "I", "SUM", "STD", "L43200"}) {
    const std::string name = std::string("F_") + flag;
    model.fields.push_back({name, Level::pft, Type::float64, 5, Storage::layered, flag});
    model.fields.push_back({name + "_4", Level::column, Type::float32, 0, Storage::padded, flag});
  }
  const std::string tapes =
      "hist_nhtfrq: [4, 4]\nhist_dov2xy: [true, false]\n" + all_fields_on(2, model);
  {
    const FloatingPointTraps traps;
    run(model, {.folder = scratch.path(), .config = tapes, .until = 2, .restarts = {2}});
    run(model, {.folder = scratch.path(), .config = tapes + resume, .until = 4});
  }
  on_root([&] {
    expect_gridded_record(NetcdfFile(only_file(scratch.path(), ".h0.")), model, 0, {1, 4});
    const NetcdfFile vectors(only_file(scratch.path(), ".h1."));
    for (const auto& field : model.fields) {
      expect_record(vectors, field, 0, expected_record(model, field, field.level, {1, 4}));
    }
  });
}

// A row of 40 cells, all land, so that a cell's number and longitude cannot appear by chance.
class Nonfinite : public testing::TestWithParam<const char*> {
 protected:
  Nonfinite() { model.fields = {{.name = "GOOD"}, {.name = "WILD", .missing_share = 0}}; }

  [[nodiscard]] Outcome run_planting(const std::string& config, const Values& values) const {
    const auto plant = [&](Recorder& io, Host& host) {
      if (io.nstep() != 0) return;
      for (int i = 0; i < std::ssize(values); ++i) host.plant(1, 37 + i, values[i]);
    };
    return try_run(model, {.folder = scratch.path(),
                           .config = config + GetParam() + "hist_nhtfrq: 2\nhist_mfilt: 2\n",
                           .ranks = 3,
                           .until = 4,
                           .before_step = plant});
  }

  [[nodiscard]] NetcdfFile history() const { return NetcdfFile(only_file(scratch.path(), ".h0.")); }

  Scratch scratch;
  Model model{{.rows = 1, .columns = 40, .cells = 40, .levels = {}}};
  // Field, first cell by its longitude, time and count.
  Words report{"WILD", "333", "2000-01-01", "3 "};
};

TEST_P(Nonfinite, ValuesAreWrittenAndReportedOnce) {
  const Outcome outcome = run_planting("", {1e300, -infinity, std::nan("")});
  on_root([&] {
    EXPECT_FALSE(outcome.error);
    EXPECT_TRUE(mentions(outcome.warnings, report));
    EXPECT_EQ(std::count(outcome.warnings.begin(), outcome.warnings.end(), '\n'), 1);
    const Values wild = history().values("WILD");
    EXPECT_EQ(wild.at(37), infinity);
    EXPECT_EQ(wild.at(38), -infinity);
    EXPECT_TRUE(std::isnan(wild.at(39)));
    expect_gridded_record(history(), model, 1, {3, 4});
  });
}

TEST_P(Nonfinite, AbortRaisesAfterTheRecordIsOnDisk) {
  const Outcome outcome = run_planting("hist_nonfinite: abort\n", {1e300, infinity, infinity});
  on_root([&] {
    EXPECT_TRUE(is_error(outcome.error, ErrorKind::nonfinite, report));
    EXPECT_EQ(history().values("WILD").at(37), infinity);
  });
}

TEST_P(Nonfinite, NanIsNotLostByAnExtreme) {
  for (const char* flag : {"X", "M"}) {
    model.fields[1].flag = flag;
    const Outcome outcome = run_planting("overwrite: true\n", {std::nan("")});
    on_root([&] {
      EXPECT_TRUE(mentions(outcome.warnings, {"WILD", "333"})) << flag;
      EXPECT_TRUE(std::isnan(history().values("WILD").at(37))) << flag;
    });
  }
}

TEST_P(Nonfinite, AnOverflowOfTheFilesTypeIsReportedNotTrapped) {
  const FloatingPointTraps traps;
  const Outcome outcome = run_planting("", {1e300, 1e300, 1e300});
  on_root([&] { EXPECT_TRUE(mentions(outcome.warnings, report)); });
}

INSTANTIATE_TEST_SUITE_P(Writers, Nonfinite, testing::Values("", "pio_async: true\n"));

TEST(NanInAPatch, IsReportedByFieldAndCell) {
  const Scratch scratch;
  Model model({.rows = 1, .columns = 40, .cells = 40});
  model.fields = {{.name = "GPP", .level = Level::pft}};
  int pft = model.size(Level::pft) / 2;
  while (!model.active(Level::pft, pft, 1) ||
         model.weight_in(Level::gridcell, Level::pft, pft, 1) == 0) {
    ++pft;
  }
  const Outcome outcome =
      run(model, {.folder = scratch.path(),
                  .config = "hist_nhtfrq: 1\n",
                  .until = 1,
                  .before_step = [&](Recorder&, Host& host) { host.plant(0, pft, std::nan("")); }});
  const int longitude = 9 * model.points[Level::pft][pft].cell;
  on_root([&] { EXPECT_TRUE(mentions(outcome.warnings, {"GPP", std::to_string(longitude)})); });
}

}  // namespace
}  // namespace landio::test
