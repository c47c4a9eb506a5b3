#include <cmath>
#include <filesystem>

#include "tests/recorder/job.hpp"

namespace landio::test {
namespace {

class CompressedTape : public testing::Test {
 protected:
  CompressedTape() { run(model, {plain, tapes, 1, Layout::dealt, 8, {3}}); }

  [[nodiscard]] static int deflate_level(const std::string& path) {
    const NetcdfFile file(path);
    int level = 0;
    nc_check(nc_inq_var_deflate(file.id(), file.id("TSOI"), nullptr, nullptr, &level));
    return level;
  }

  Scratch scratch;
  Model model = typical_model({.rows = 30, .columns = 40, .cells = 300});  // Enough to shrink.
  std::string tapes =
      "hist_nhtfrq: [2, 2]\nhist_mfilt: [3, 3]\nhist_ndens: [2, 1]\n"
      "hist_dov2xy: [true, false]\n" +
      all_fields_on(2, model);
  std::string plain = scratch / "plain";
  std::string packed = scratch / "packed";
  std::string first = "/case.elm.h0.2000-01-01-43200.nc";
};

TEST_F(CompressedTape, ALosslessOneReadsBackIdenticalWithRankZeroEmpty) {
  run(model, {packed, tapes + "hist_deflate: [4, 1]\n", 4, Layout::root_empty, 8});
  on_root([&] {
    expect_same_files(plain, packed, ".elm.h");
    EXPECT_EQ(deflate_level(packed + first), 4);
    EXPECT_EQ(names_in(packed).size(), 4U);
  });
}

TEST_F(CompressedTape, ARoundedOneIsWithinItsBound) {
  run(model, {packed,
              tapes + "hist_deflate: [1, 1]\nhist_keepbits: [7, 7]\n",
              3,
              Layout::root_empty,
              8,
              {3}});
  on_root([&] {
    for (const auto& name : names_in(plain, ".elm.h")) {
      const NetcdfFile exact(plain + "/" + name);
      const NetcdfFile rounded(packed + "/" + name);
      for (const char* coordinate : {"time", "lat", "lon", "area"}) {
        EXPECT_EQ(rounded.values(coordinate), exact.values(coordinate));
      }
      for (const auto& field : model.fields) {
        EXPECT_EQ(rounded.number(field.name, "quantization_nsb"), 7);
        EXPECT_EQ(rounded.text(rounded.text(field.name, "quantization"), "algorithm"), "bitround");
        const Values x = record_of(exact, field.name, 0);
        const Values y = record_of(rounded, field.name, 0);
        EXPECT_NE(x, y) << field.name;
        for (std::size_t i = 0; i < x.size(); ++i) {
          ASSERT_NEAR(y.at(i), x[i], x[i] == missing ? 0 : std::ldexp(std::abs(x[i]), -8));
        }
      }
    }
    const std::string buffers = "/case.elm.rh0.2000-01-01-64800.nc";
    EXPECT_EQ(NetcdfFile(packed + buffers).values("GPP"),
              NetcdfFile(plain + buffers).values("GPP"));
  });
}

TEST_F(CompressedTape, RoundingSparesNan) {
  run(model, {.folder = packed,
              .config = tapes + "hist_deflate: 1\nhist_keepbits: 2\n",
              .until = 2,
              .before_step = [](Recorder&, Host& host) { host.plant(1, 0, std::nan("")); }});
  on_root(
      [&] { EXPECT_TRUE(std::isnan(NetcdfFile(packed + first).values("RAIN")[model.ids[0]])); });
}

// The first job stops in the file, or runs on to fill it and the next, all compressed by its end.
TEST_F(CompressedTape, ContinueGoesOnInAFileThatWasCompressedSince) {
  const std::string config = tapes + "hist_deflate: [1, 1]\n";
  for (const int abandoned_at : {3, 8}) {
    const std::string folder = scratch / std::to_string(abandoned_at);
    run(model, {folder, config, 2, Layout::dealt, abandoned_at, {3}});
    run(model, {folder, config + resume, 3, Layout::root_empty, 4});
    on_root([&] { EXPECT_EQ(NetcdfFile(folder + first).length("time"), 2U); });
    run(model, {folder, config + resume + "pio_async: true\n", 2, Layout::dealt, 8});
    on_root([&] {
      expect_same_files(plain, folder, ".elm.h");
      EXPECT_EQ(deflate_level(folder + first), 1);
    });
  }
}

// A folder in the way of each copy stands in for a full disk.
TEST_F(CompressedTape, AFailureIsAWarningAndCostsNoCheckpoint) {
  const Words blocked{packed + first, packed + "/case.elm.h1.2000-01-01-43200.nc"};
  const Outcome outcome = run(model, {.folder = packed,
                                      .config = tapes + "hist_deflate: [1, 1]\n",
                                      .ranks = 3,
                                      .until = 8,
                                      .restarts = {6},
                                      .after_step = [&](Recorder& io, Host& host) {
                                        if (io.nstep() != 4 || host.rank() != 0) return;
                                        for (const auto& path : blocked)
                                          std::filesystem::create_directory(path + ".tmp");
                                      }});
  on_root([&] {
    EXPECT_TRUE(mentions(outcome.warnings,
                         {blocked[0] + " stays uncompressed", blocked[1] + " stays uncompressed"}));
    for (const auto& path : blocked) std::filesystem::remove(path + ".tmp");
    expect_same_files(plain, packed, ".elm.h");
    EXPECT_EQ(NetcdfFile(blocked[0]).format(), NC_FORMAT_CDF5);
    EXPECT_EQ(names_in(packed, "rpointer").size(), 1U);
  });
  run(model, {packed, tapes + "hist_deflate: [1, 1]\n" + resume, 2, Layout::dealt, 8});
  on_root([&] {
    for (const auto& path : blocked) EXPECT_EQ(deflate_level(path), 1);
  });
}

}  // namespace
}  // namespace landio::test
