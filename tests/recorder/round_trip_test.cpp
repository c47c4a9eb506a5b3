#include <fmt/format.h>

#include <algorithm>
#include <filesystem>

#include "tests/recorder/job.hpp"

// No stop, rank count, layout, writer count or batch size may change a bit of any file.
namespace landio::test {
namespace {

// Intervals of 3 and 4 steps, so that stops fall inside and on them, in open and in full files.
const std::string two_tapes =
    "hist_nhtfrq: [3, 4]\nhist_mfilt: [2, 1]\nhist_ndens: [1, 2]\nhist_dov2xy: [true, false]\n"
    "hist_fincl2: [GPP, 'GPP:STD', 'TSOI:SUM', 'TG:L43200', SNO_T]\n";

// Each number gives another rank count, layout and choice of writers.
Job arranged(int number, Job job) {
  const Words decompositions{"", "domain_decomp_type: simple\n", "nsegspc: 1\nclump_pproc: 2\n"};
  const Words writers{"", "pio_numiotasks: 1\n", "pio_buffer_size_limit: 1024\n",
                      "pio_stride: 2\n"};
  job.ranks = 1 + number % 8;
  job.layout = number % 2 == 0 ? Layout::dealt : static_cast<Layout>(1 + number / 2 % 2);
  job.config +=
      decompositions[number % 3] +
      (number % 5 == 4 ? fmt::format("pio_numiotasks: {}\n", job.ranks) : writers[number % 5]);
  return job;
}

class StopAtStep : public testing::TestWithParam<int> {};

TEST_P(StopAtStep, ContinuingElsewhereGivesTheUnbrokenRunsFiles) {
  const int stop = GetParam();
  const Model model = typical_model({.unstructured = stop % 4 == 0});
  const Scratch scratch;
  const std::string broken = scratch / "broken";
  run(model, {scratch / "whole", two_tapes, 1, Layout::dealt, 10, {10}});
  run(model,
      arranged(stop, {.folder = broken, .config = two_tapes, .until = stop, .restarts = {stop}}));
  run(model,
      arranged(3 * stop + 5,
               {.folder = broken, .config = two_tapes + resume, .until = 10, .restarts = {10}}));
  on_root([&] {
    expect_same_files(scratch / "whole", broken, ".elm.h");
    expect_same_files(scratch / "whole", broken, ".2000-01-03-43200.nc");
    expect_gridded_record(NetcdfFile(only_file(broken, ".h0.2000-01-01")), model, 1, {4, 6});
  });
}

INSTANTIATE_TEST_SUITE_P(Each, StopAtStep, testing::Range(1, 10));

class RoundTrip : public testing::Test {
 protected:
  Scratch scratch;
  Model model = typical_model();
  std::string plain = scratch / "plain";
  std::string other = scratch / "other";
};

TEST_F(RoundTrip, AMonthInTwoPartsEqualsTheMonthInOne) {
  model.clock.dt = std::chrono::hours{24};
  run(model, {.folder = plain, .ranks = 1, .until = 31});
  run(model, {.folder = other, .until = 10, .restarts = {10}});
  run(model, {.folder = other, .config = resume, .ranks = 3, .until = 31});
  on_root([&] { expect_same_files(plain, other, ".h0.2000-01.nc"); });
}

TEST_F(RoundTrip, RestartsFromOneThreeAndSevenRanksAreEqual) {
  for (const int ranks : {1, 3, 7}) {
    run(model, {scratch / std::to_string(ranks), two_tapes, ranks, Layout::shuffled, 5, {5}});
  }
  on_root([&] {
    expect_same_files(scratch / "1", scratch / "3");
    expect_same_files(scratch / "1", scratch / "7");
  });
  run(model, {.folder = plain, .config = two_tapes, .ranks = 1, .until = 8});
  run(model, {.folder = scratch / "7", .config = two_tapes + resume, .until = 8});
  on_root([&] { expect_same_files(plain, scratch / "7", ".elm.h"); });
}

TEST_F(RoundTrip, ThreeCellsOnEightRanksWithRankZeroEmpty) {
  model = typical_model({.cells = 3});
  run(model, {plain, two_tapes, 1, Layout::dealt, 5, {5}});
  run(model, {other, two_tapes, 8, Layout::root_empty, 5, {5}});
  on_root([&] { expect_same_files(plain, other); });
}

TEST_F(RoundTrip, WorksWithNoTapes) {
  const std::string none = "hist_empty_htapes: true\n";
  run(model, {.folder = other, .config = none, .until = 2, .restarts = {2}});
  const Outcome outcome = run(model, {.folder = other, .config = none + resume, .until = 3});
  on_root([&] {
    EXPECT_EQ(outcome.last_step, 3);
    EXPECT_EQ(names_in(other), (Words{"case.elm.r.2000-01-01-43200.nc", "rpointer.lnd"}));
  });
}

TEST_F(RoundTrip, WorksWithTheFirstTapeEmpty) {
  const std::string second = "hist_empty_htapes: true\n" + all_fields_on(2, model);
  run(model, {.folder = other, .config = second, .until = 2, .restarts = {2}});
  run(model, {.folder = other, .config = second + resume, .ranks = 3, .until = 4});
  on_root([&] {
    EXPECT_EQ(names_in(other, "h0."), Words{});
    expect_gridded_record(NetcdfFile(only_file(other, ".h1.")), model, 0, {1, 4});
  });
}

TEST_F(RoundTrip, FieldsAndStateAreMatchedByName) {
  run(model, {.folder = other, .config = "hist_nhtfrq: 4\n", .until = 2, .restarts = {2}});
  std::reverse(model.fields.begin(), model.fields.end());
  std::reverse(model.states.begin(), model.states.end());
  run(model, {.folder = other, .config = "hist_nhtfrq: 4\n" + resume, .until = 4});
  on_root([&] { expect_gridded_record(NetcdfFile(only_file(other, ".h0.")), model, 0, {1, 4}); });
}

TEST_F(RoundTrip, ACaseCanBeMovedToAnotherFolder) {
  run(model, {.folder = plain, .config = two_tapes, .until = 4, .restarts = {4}});
  on_root([&] { std::filesystem::rename(plain, other); });
  run(model, {.folder = other, .config = two_tapes + resume, .until = 6});
  on_root([&] { expect_gridded_record(NetcdfFile(only_file(other, ".h0.")), model, 1, {4, 6}); });
}

TEST_F(RoundTrip, EightyVariablesWithAnEmptyRankInEveryFormat) {
  model.fields.clear();
  for (int n = 0; n < 80; ++n) model.fields.push_back({.name = fmt::format("F{}", n)});
  const std::string tape = "hist_nhtfrq: 1\nhist_mfilt: 2\n";
  run(model, {plain, tape, 1, Layout::dealt, 2, {2}});
  const std::vector<std::pair<std::string, int>> formats{{"classic", NC_FORMAT_CLASSIC},
                                                         {"64bit_offset", NC_FORMAT_64BIT_OFFSET},
                                                         {"64bit_data", NC_FORMAT_CDF5}};
  for (const auto& format : formats) {
    const std::string folder = scratch / format.first;
    const std::string config = tape + "pio_netcdf_format: " + format.first + "\n";
    run(model, {folder, config, 4, Layout::root_empty, 1, {1}});
    run(model, {folder, config + resume, 4, Layout::root_empty, 2});
    on_root([&] {
      EXPECT_EQ(NetcdfFile(only_file(folder, ".h0.")).format(), format.second);
      expect_same_files(plain, folder, ".h0.");
    });
  }
}

TEST_F(RoundTrip, OneValuePerVariableWithMoreWritersThanRows) {
  model = Model({.rows = 1, .columns = 1, .cells = 1, .levels = {}});
  model.fields = model.states = {{.name = "T", .missing_share = 0}};
  const std::string tape = "hist_nhtfrq: 1\nhist_mfilt: 5\npio_numiotasks: 6\n";
  run(model, {other, tape, 6, Layout::root_empty, 2, {2}});
  run(model, {other, tape + resume, 6, Layout::dealt, 3});
  on_root([&] {
    const NetcdfFile file(only_file(other, ".h0."));
    EXPECT_EQ(file.length("time"), 3U);
    for (int n = 1; n <= 3; ++n) expect_gridded_record(file, model, n - 1, {n, n});
  });
}

// Above 4 KiB, PnetCDF may swap bytes in the buffer that it is given.
TEST_F(RoundTrip, VariablesOfExactlyOneBatchAndOneValueMoreOrLess) {
  for (const int cells : {1023, 1024, 1025}) {
    model = Model({.rows = 1, .columns = cells, .cells = cells, .levels = {}});
    model.fields = model.states = {{.name = "A"}, {.name = "B", .layers = 2}};
    const std::string folder = scratch / std::to_string(cells);
    const std::string tape = "hist_nhtfrq: 2\nhist_ndens: 1\npio_buffer_size_limit: 8192\n";
    run(model, {folder, tape + "pio_numiotasks: 1\n", 3, Layout::root_empty, 1, {1}});
    run(model, {folder, tape + "pio_numiotasks: 2\n" + resume, 3, Layout::root_empty, 2});
    on_root([&] {
      expect_gridded_record(NetcdfFile(only_file(folder, ".h0.")), model, 0, {1, 2});
    });
  }
}

TEST_F(RoundTrip, OtherAlignmentHintsMoveNothingInAPartFilledFile) {
  const std::string tape = "hist_nhtfrq: 1\nhist_mfilt: 3\n";
  run(model, {.folder = other, .config = tape, .until = 1, .restarts = {1}});
  std::string before;
  on_root([&] { before = contents_of(only_file(other, ".h0.")); });
  run(model, {.folder = other,
              .config = tape + resume +
                        "pio_hints: {nc_var_align_size: 65536, nc_record_align_size: 65536}\n",
              .until = 2});
  on_root([&] {
    constexpr std::size_t after_record_count = 12;
    const std::string after = contents_of(only_file(other, ".h0.")).substr(0, before.size());
    EXPECT_TRUE(after.substr(after_record_count) == before.substr(after_record_count));
    expect_gridded_record(NetcdfFile(only_file(other, ".h0.")), model, 1, {2, 2});
  });
}

}  // namespace
}  // namespace landio::test
