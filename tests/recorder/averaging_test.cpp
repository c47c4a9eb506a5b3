#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>

#include "tests/recorder/job.hpp"

// Examples small enough to work out by hand.
namespace landio::test {
namespace {

const std::string every_step_in_double = "hist_nhtfrq: 1\nhist_mfilt: 9\nhist_ndens: 1\n";

class Averaging : public testing::Test {
 protected:
  // Gives `job` a Recorder of one cell.
  void with_one_cell(const std::string& config, const std::function<void(Recorder&)>& job) const {
    on_ranks(1, [&](MPI_Comm comm) {
      Recorder io = quiet_recorder(comm, scratch.path(), config);
      set_row(io, 1, {0});
      job(io);
    });
  }

  static void take_one_step(Recorder& io) {
    io.start();
    io.step(1);
    io.close();
  }

  [[nodiscard]] NetcdfFile history() const { return NetcdfFile(only_file(scratch.path(), ".h0.")); }

  Scratch scratch;
};

TEST_F(Averaging, IsOverTheValidPartOfTheCell) {
  const std::vector<int> parent{0, 0, 0};
  const Values weight{0.5, 0.3, 0.2};
  const Values x{10, missing, 20};
  with_one_cell(every_step_in_double, [&](Recorder& io) {
    io.add_level(Level::column, {.parent = parent, .weight = weight});
    io.add_field("X", Level::column, x);
    take_one_step(io);
    EXPECT_DOUBLE_EQ(history().values("X").at(0), 9 / 0.7);
  });
}

TEST_F(Averaging, ALakeIsMaskedOrCountedAndTheFileSaysWhich) {
  const std::vector<int> parent{0, 0};
  const std::vector<int> type{1, 5};
  const Values weight{0.5, 0.5};
  const Values x{10, 0};
  with_one_cell(every_step_in_double, [&](Recorder& io) {
    io.add_level(Level::landunit, {.parent = parent, .weight = weight, .type = type});
    io.add_field("MASKED", Level::landunit, x, {.landunit_mask = "veg"});
    io.add_field("DILUTED", Level::landunit, x);
    take_one_step(io);
    EXPECT_EQ(history().values("MASKED"), Values{10});
    EXPECT_EQ(history().values("DILUTED"), Values{5});
    EXPECT_EQ(history().text("MASKED", "landunit_mask"), "veg");
    EXPECT_EQ(history().text("DILUTED", "landunit_mask"), "unity");
  });
}

TEST_F(Averaging, EachMaskAdmitsItsOwnOfTheTwelveLandunitTypes) {
  constexpr int types = 12;
  const std::map<std::string, std::vector<int>> admitted{
      {"unity", {1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12}},
      {"nonurb", {1, 2, 3, 4, 5, 6, 10, 11, 12}},
      {"natveg", {1}},
      {"veg", {1, 2}},
      {"veg_plus_lake", {1, 2, 5}},
      {"ice", {3, 4}},
      {"lake", {5}},
      {"12 10", {10, 12}}};
  // Cell n has one landunit, of type n + 1, and its type is also its value.
  std::vector<std::int64_t> cell(types);
  std::iota(cell.begin(), cell.end(), 0);
  std::vector<int> type(types);
  std::iota(type.begin(), type.end(), 1);
  const Values weight(types, 1);
  const auto name_of = [](std::string mask) {
    std::replace(mask.begin(), mask.end(), ' ', '_');
    return "X_" + mask;
  };
  on_ranks(1, [&](MPI_Comm comm) {
    Recorder io = quiet_recorder(comm, scratch.path(), every_step_in_double);
    set_row(io, types, cell);
    io.add_level(Level::landunit, {.parent = cell, .weight = weight, .type = type});
    for (const auto& entry : admitted) {
      io.add_field(name_of(entry.first), Level::landunit, type, {.landunit_mask = entry.first});
    }
    take_one_step(io);
    for (const auto& [mask, wanted] : admitted) {
      Values found = history().values(name_of(mask));
      std::erase(found, missing);
      EXPECT_EQ(found, Values(wanted.begin(), wanted.end())) << mask;
    }
  });
}

TEST_F(Averaging, TheUrbanScaleIsInTheNumeratorOnly) {
  const std::vector<int> parent{0, 0};
  const Values weight{0.5, 0.5};
  const Values scale{1, 3};
  const Values x{10, 10};
  with_one_cell(every_step_in_double, [&](Recorder& io) {
    io.add_level(Level::column, {.parent = parent, .weight = weight});
    io.add_field("X", Level::column, x, {.column_scale = scale});
    take_one_step(io);
    EXPECT_EQ(history().values("X"), Values{20});
  });
}

TEST_F(Averaging, WeightsAboveOneAreAnErrorAtTheStep) {
  const std::vector<int> parent{0, 0};
  Values weight{0.5, 0.5 + 5e-7};
  const Values x{1, 1};
  with_one_cell(every_step_in_double, [&](Recorder& io) {
    io.add_level(Level::column, {.parent = parent, .weight = weight});
    io.add_field("X", Level::column, x);
    io.start();
    io.step(1);
    weight[1] = 0.5 + 2e-6;
    EXPECT_TRUE(throws([&] { io.step(2); }, ErrorKind::usage, {"weight", "column"}));
  });
}

TEST_F(Averaging, TwoAxesKeepTheirOrder) {
  const std::vector<int> parent{0, 0};
  const Values weight{0.25, 0.75};
  // [column][depth][pool]
  const Values x{0, 1, 2, 3, 4, 5, 40, 41, 42, 43, 44, 45};
  with_one_cell(every_step_in_double, [&](Recorder& io) {
    io.add_level(Level::column, {.parent = parent, .weight = weight});
    const Axis pool = io.add_axis("pool", 2);
    const Axis depth = io.add_axis("depth", 3);
    io.add_field("C", Level::column, interleaved(interleaved(x, pool), depth));
    take_one_step(io);
    EXPECT_EQ(history().dimensions("C"), (Words{"time", "pool", "depth", "lat", "lon"}));
    EXPECT_EQ(history().values("C"), (Values{30, 32, 34, 31, 33, 35}));
  });
}

TEST_F(Averaging, NegativeAndNanWeightsAreErrors) {
  const std::vector<int> parent{0};
  for (const double weight : {-0.5, std::nan("")}) {
    with_one_cell(every_step_in_double, [&](Recorder& io) {
      io.add_level(Level::column, {.parent = parent, .weight = scalar(weight)});
      io.add_field("X", Level::column, scalar(missing));
      EXPECT_TRUE(throws([&] { take_one_step(io); }, ErrorKind::usage, {"weight", "column"}));
    });
  }
}

TEST_F(Averaging, MissingSamplesAreSkippedWithARestartAfterAnyOfThem) {
  const Values samples{missing, 3, missing, 5, missing};
  const std::string tape =
      "hist_nhtfrq: 5\nhist_ndens: 1\n"
      "hist_fincl1: ['T:A', 'T:M', 'T:X', 'T:SUM', 'T:STD', 'T:I', 'T:X',\n"
      "  'NEVER:A', 'NEVER:M', 'NEVER:X', 'NEVER:SUM', 'NEVER:STD']\n";
  double value = 0;
  const auto advance = [&](std::int64_t until, Recorder& io) {
    io.add_field("T", Level::gridcell, scalar(value));
    io.add_field("NEVER", Level::gridcell, scalar(missing));
    io.start();
    for (std::int64_t step = io.nstep() + 1; step <= until; ++step) {
      value = samples[step - 1];
      io.step(step);
    }
    io.write_restart();
    io.close();
  };
  for (int stop = 1; stop <= 5; ++stop) {
    with_one_cell(tape + "overwrite: true\n", [&](Recorder& io) { advance(stop, io); });
    if (stop < 5) with_one_cell(tape + resume, [&](Recorder& io) { advance(5, io); });
    on_root([&] {
      const NetcdfFile file = history();
      EXPECT_EQ(file.values("T"), Values{4});
      EXPECT_EQ(file.values("T_min"), Values{3});
      EXPECT_EQ(file.values("T_max"), Values{5});
      EXPECT_EQ(file.values("T_sum"), Values{8});
      EXPECT_EQ(file.values("T_std"), Values{1});
      for (const char* name :
           {"T_inst", "NEVER", "NEVER_min", "NEVER_max", "NEVER_sum", "NEVER_std"}) {
        EXPECT_EQ(file.values(name), Values{missing}) << name;
      }
    });
  }
}

TEST_F(Averaging, DeviationIsStableForAMeanOfABillion) {
  Values samples;
  for (int n = 0; n < 200; ++n) samples.push_back(1e9 + std::sqrt(2.0) * std::sin(n));
  const long double mean = std::accumulate(samples.begin(), samples.end(), 0.0L) / 200;
  long double squares = 0;
  for (const double x : samples) squares += (x - mean) * (x - mean);
  double value = 0;
  with_one_cell("hist_nhtfrq: 200\nhist_ndens: 1\n", [&](Recorder& io) {
    io.add_field("T", Level::gridcell, scalar(value), {.avgflag = "STD"});
    io.start();
    for (const double x : samples) {
      value = x;
      io.step(io.nstep() + 1);
    }
    io.close();
    EXPECT_NEAR(history().values("T").at(0), static_cast<double>(std::sqrt(squares / 200)), 1e-6);
  });
}

TEST_F(Averaging, LocalNoonComesEarlierInTheEast) {
  const Values lat{0};
  const Values lon{-90, 0, 7.5, 90};
  const std::vector<int> ids{0, 1, 2, 3};
  Values hour(4);
  on_ranks(1, [&](MPI_Comm comm) {
    Recorder io = quiet_recorder(comm, scratch.path(), "hist_nhtfrq: -24\nhist_ndens: 1\n",
                                 {.dt = std::chrono::hours{1}});
    io.set_grid({.lat = lat, .lon = lon, .ids = ids});
    io.add_field("UTC", Level::gridcell, hour, {.avgflag = "L43200"});
    io.start();
    for (int step = 1; step <= 24; ++step) {
      std::fill(hour.begin(), hour.end(), step);
      io.step(step);
    }
    io.close();
    EXPECT_EQ(history().values("UTC"), (Values{18, 12, 11.5, 6}));
  });
}

TEST_F(Averaging, WeightFieldsTurnAPatchTapeIntoTheGridcellTape) {
  Model model;
  model.fields = {{.name = "GPP", .level = Level::pft}};
  run(model,
      {.folder = scratch.path(),
       .config = "hist_nhtfrq: [1, 1]\nhist_mfilt: [6, 6]\nhist_ndens: [1, 1]\n"
                 "hist_dov2xy: [true, false]\n"
                 "hist_fincl2: [GPP, TOPO_WTGCELL, LAND_WTGCELL, COLS_WTGCELL, PFTS_WTGCELL]\n",
       .ranks = 3,
       .until = 6});
  on_root([&] {
    const NetcdfFile patches(only_file(scratch.path(), ".h1."));
    EXPECT_NE(record_of(patches, "PFTS_WTGCELL", 0), record_of(patches, "PFTS_WTGCELL", 5));
    const Values column = patches.values("pfts1d_ixy");
    const Values row = patches.values("pfts1d_jxy");
    for (std::size_t record = 0; record < 6; ++record) {
      const Values x = record_of(patches, "GPP", record);
      const Values w = record_of(patches, "PFTS_WTGCELL", record);
      Values sums(12);
      Values weights(12);
      for (std::size_t p = 0; p < x.size(); ++p) {
        if (x[p] == missing) continue;
        const auto id = static_cast<std::size_t>((row[p] - 1) * 4 + column[p] - 1);
        sums.at(id) += x[p] * w[p];
        weights.at(id) += w[p];
      }
      for (int id = 0; id < 12; ++id) sums[id] = weights[id] > 0 ? sums[id] / weights[id] : missing;
      EXPECT_EQ(record_of(history(), "GPP", record), sums);
    }
    const Words names{"", "TOPO_WTGCELL", "LAND_WTGCELL", "COLS_WTGCELL", "PFTS_WTGCELL"};
    for (const Level level : model.shape.levels) {
      const Values w = record_of(patches, names[static_cast<int>(level)], 5);
      for (int p = 0; p < model.size(level); ++p) {
        if (!model.active(level, p, 6)) continue;
        EXPECT_EQ(w.at(p), model.weight_in(Level::gridcell, level, p, 6));
      }
    }
  });
}

}  // namespace
}  // namespace landio::test
