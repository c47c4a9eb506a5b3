#include <algorithm>

#include "tests/recorder/job.hpp"

// A record holds what its names and attributes say, whatever jobs it took to make.
namespace landio::test {
namespace {

using namespace std::chrono_literals;

// One cell at 0 E on rank 1, beside an empty rank 0. It has two columns.
struct OneCell {
  OneCell(MPI_Comm comm, const std::string& folder, const std::string& config, const Clock& clock)
      : io(comm, Config::from_text("output_dir: " + folder + "\nhist_ndens: 1\n" + config), clock,
           [this](Severity severity, std::string_view text) {
             if (severity == Severity::warning) warnings += text;
           }),
        cells(rank_in(comm) == 1 ? 1 : 0),
        x(2 * cells),
        weight(2 * cells, 0.5),
        active(2 * cells, 1) {
    set_row(io, 1, std::vector<std::int64_t>(cells));
    const std::vector<int> parent(2 * cells);
    io.add_level(Level::column, {.parent = parent, .weight = weight, .active = active});
  }

  // Both columns of `x` hold the step's number.
  void run_to(std::int64_t last) {
    io.start();
    while (io.nstep() < last) {
      std::ranges::fill(x, io.nstep() + 1);
      io.step(io.nstep() + 1);
    }
    io.write_restart();
    io.close();
  }

  std::string warnings;
  Recorder io;
  std::size_t cells;
  Values x;
  Values weight;
  std::vector<int> active;
};

class TapeMeaning : public testing::Test {
 protected:
  void job(const std::string& config, const std::function<void(OneCell&)>& body) {
    on_ranks(2, [&](MPI_Comm comm) {
      OneCell host(comm, folder, config, clock);
      body(host);
      warnings = host.warnings;
    });
  }
  void job_with_x(const std::string& config, std::int64_t last, const FieldOptions& options = {}) {
    job(config, [&](OneCell& host) {
      host.io.add_field("X", Level::column, host.x, options);
      host.run_to(last);
    });
  }
  [[nodiscard]] NetcdfFile file(const std::string& part = ".h0.") const {
    return NetcdfFile(only_file(folder, part));
  }

  Scratch scratch;
  std::string folder = scratch.path();
  Clock clock{.start = {2000, 1, 1}, .dt = 1h};
  std::string warnings;
};

TEST_F(TapeMeaning, OtherUnitsScalesOrLayerRulesCannotJoinARecordOrAFile) {
  const auto describe = [](OneCell& host, const std::string& change, std::vector<int>& layers) {
    layers.assign(host.x.size(), 1);
    host.io.add_field("X", Level::column, layered(host.x, host.io.add_axis("lev", 1)),
                      {.units = change == "degC" ? "degC" : "K",
                       .column_scale = change == "column_scale=1" ? Array(host.weight) : Array(),
                       .layers_present = change == "layers_present=0" ? Array() : Array(layers),
                       .absent_as_zero = change == "absent_as_zero=1"});
  };
  const std::string tape = "hist_nhtfrq: 2\nhist_mfilt: 4\n";
  std::vector<int> layers;
  for (const int stop : {1, 2}) {
    folder = scratch / std::to_string(stop);
    job(tape, [&](OneCell& host) {
      describe(host, "", layers);
      host.run_to(stop);
    });
    for (const char* change : {"degC", "column_scale=1", "layers_present=0", "absent_as_zero=1"}) {
      job(tape + resume, [&](OneCell& host) {
        describe(host, change, layers);
        EXPECT_TRUE(throws([&] { host.io.start(); }, ErrorKind::config, {change, "branch"}));
      });
    }
  }
}

TEST_F(TapeMeaning, FieldsMayChangeWhereIntervalAndFileBothEnd) {
  job_with_x("hist_nhtfrq: 2\n", 2, {.units = "K"});
  job_with_x("hist_nhtfrq: 2\nhist_fincl1: [X, 'X:X', 'X:L12600']\n" + resume, 4,
             {.units = "degC"});
  on_root([&] {
    EXPECT_TRUE(mentions(warnings, {"fields of tape 1 changed", "X_max"}));
    const NetcdfFile next = file(".h0.2000-01-01-14400");
    EXPECT_EQ(next.values("X"), Values{3.5});
    EXPECT_EQ(next.values("X_max"), Values{4});
    EXPECT_EQ(next.values("X_L12600"), Values{3.5});
    EXPECT_EQ(next.text("X", "units"), "degC");
  });
}

TEST_F(TapeMeaning, WeightsAddUpAndAreZeroWhileInactive) {
  job("hist_nhtfrq: [2, 2]\nhist_ndens(2): 1\nhist_dov2xy: [false, true]\n"
      "hist_fincl1: [COLS_WTGCELL]\nhist_fincl2: [COLS_WTGCELL]\n",
      [](OneCell& host) {
        host.io.start();
        std::ranges::fill(host.weight, 0.25);
        host.io.step(1);
        if (host.cells > 0) host.active[0] = 0;
        std::ranges::fill(host.weight, 1);
        host.io.step(2);
        host.io.close();
      });
  on_root([&] {
    EXPECT_EQ(file().values("COLS_WTGCELL"), (Values{0.125, 0.625}));
    EXPECT_EQ(file(".h1.").values("COLS_WTGCELL"), Values{0.75});
  });
}

// X is the time in hours, so its value at a local time is that time.
TEST_F(TapeMeaning, LocalTimeLiesBetweenItsTwoStepsAcrossRecordsAndRestarts) {
  const std::string tape =
      "hist_nhtfrq: -24\nhist_mfilt: 3\nhist_fincl1: ['X:L00900', 'X:L45000']\n";
  job_with_x(tape, 36);
  job_with_x(tape + resume, 48);
  job_with_x(tape + resume, 72);
  on_root([&] {
    EXPECT_EQ(file().values("X"), (Values{1, 24.25, 48.25}));  // Step 0 is no sample.
    EXPECT_EQ(file().values("X_L45000"), (Values{12.5, 36.5, 60.5}));
  });
}

TEST_F(TapeMeaning, ALocalTimeWhoseWeightsWouldOverflowIsRefused) {
  clock.dt = 24h;
  job("hist_nhtfrq: 69 years\nhist_fincl1: ['X:L00000']\n", [](OneCell& host) {
    host.io.add_field("X", Level::column, host.x);
    EXPECT_TRUE(throws([&] { host.io.start(); }, ErrorKind::config, {"X:L00000", "shorten"}));
  });
}

TEST_F(TapeMeaning, AShortIntervalIsMarked) {
  clock = {.start = {2000, 2, 28}, .dt = 24h};
  job_with_x("", 32);
  on_root([&] {
    EXPECT_TRUE(mentions(warnings, {"h0.2000-02.nc covers only 1 day of 1 month"}));
    EXPECT_FALSE(mentions(warnings, {"2000-03"}));
    EXPECT_EQ(file("h0.2000-02").text("", "short_first_interval"), "1 day of 1 month");
    EXPECT_FALSE(file("h0.2000-03").has("", "short_first_interval"));
  });
  job_with_x("hist_fincl2: [X]\nhist_nhtfrq(2): 5\n" + resume, 35);
  on_root([&] { EXPECT_EQ(file(".h1.").text("", "short_first_interval"), "3 days of 5 days"); });
}

TEST_F(TapeMeaning, AConstantKeepsAll64Bits) {
  const std::int64_t odd = (std::int64_t{1} << 53) + 1;
  job("hist_nhtfrq: 1\n", [&](OneCell& host) {
    const std::vector<std::int64_t> of_cells(host.cells, odd);
    host.io.add_constant("OF_CELLS", Level::gridcell, of_cells);
    host.io.add_constant("GLOBAL", Level::global, scalar(odd));
    host.io.add_field("X", Level::column, host.x);
    host.run_to(1);
  });
  on_root([&] {
    for (const char* name : {"OF_CELLS", "GLOBAL"}) {
      EXPECT_EQ(file().bytes(name), std::string(reinterpret_cast<const char*>(&odd), sizeof(odd)));
    }
  });
}

TEST_F(TapeMeaning, OnlyARankWithoutPointsMayLeaveOutAnOptionalArray) {
  const std::vector<int> layers(2, 1);
  for (const std::string option : {"column_scale", "layers_present"}) {
    folder = scratch / option;
    for (const bool on_owner : {false, true}) {
      job("", [&](OneCell& host) {
        const Array array(layers.data(), std::ssize(host.x));
        FieldOptions options;
        if (on_owner == (host.cells > 0)) {
          (option == "column_scale" ? options.column_scale : options.layers_present) = array;
        }
        host.io.add_field("X", Level::column, layered(host.x, host.io.add_axis("lev", 1)), options);
        if (on_owner) return host.run_to(1);
        EXPECT_TRUE(throws([&] { host.io.start(); }, ErrorKind::usage, {option, "'X'"}));
      });
    }
  }
}

TEST_F(TapeMeaning, AttributesTellEachReductionInCfsTerms) {
  job_with_x("hist_nhtfrq: 2\nhist_fincl1: ['X:STD', 'X:L45000', 'X:I']\n", 2,
             {.long_name = "warmth", .standard_name = "air_temperature"});
  on_root([&] {
    const NetcdfFile history = file();
    EXPECT_EQ(history.text("X", "long_name"), "standard deviation of warmth");
    EXPECT_FALSE(history.has("X", "standard_name"));
    EXPECT_EQ(history.text("X_L45000", "cell_methods"),
              "area: mean where land time: mean (at local solar time 45000 s)");
    EXPECT_EQ(history.number("X_L45000", "local_solar_hour"), 12.5);
    // Either of these makes CDO warn.
    EXPECT_FALSE(history.has("X_inst", "coordinates"));
    EXPECT_FALSE(history.text("time_instant", "units").starts_with("day"));
  });
}

}  // namespace
}  // namespace landio::test
