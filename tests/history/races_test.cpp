#include <gtest/gtest.h>

#include <algorithm>
#include <vector>

#include "landio/landio.hpp"
#include "tests/support/netcdf_file.hpp"
#include "tests/support/scratch.hpp"

// Built with ThreadSanitizer, which fails the program if the host's thread and the writer's race.
namespace landio::test {
namespace {

constexpr int steps = 48;

// The first tape has a record for each step, and ends up in one file.
constexpr const char* tapes = R"(
pio_async: true
hist_nhtfrq: [1, 2, 5]
hist_mfilt: [48, 2, 3]
hist_dov2xy: [true, false]
hist_fincl2: ["X:STD", COLS_WTGCELL]
hist_fincl3: ["X:X"]
hist_deflate(3): 1
restart_option: nsteps
restart_n: 17
)";

TEST(Races, NoneWhileTheHostStepsAsksAndCheckpoints) {
  const Scratch scratch;
  const std::vector<double> lat{0};
  const std::vector<double> lon{0};
  const std::vector<int> parent{0, 0};
  std::vector<double> weight{0.5, 0.5};
  std::vector<double> x(2);
  std::string warnings;
  Recorder io(MPI_COMM_WORLD, Config::from_text(tapes + ("output_dir: " + scratch.path())), {},
              [&](Severity severity, std::string_view text) {
                if (severity != Severity::note) warnings += text;
              });
  const std::vector<int> ids{0};
  io.set_grid({.lat = lat, .lon = lon, .ids = ids});
  io.add_level(Level::column, {.parent = parent, .weight = weight});
  io.add_field("X", Level::column, x);
  io.add_constant("C", Level::column, x);
  io.add_state("X", Level::column, x);
  io.start();

  std::vector<double> expected;
  std::int64_t bytes = 0;
  for (int step = 1; step <= steps; ++step) {
    std::fill(x.begin(), x.end(), step);
    weight[0] = step % 2 == 0 ? 0.25 : 0.5;
    expected.push_back(step);
    io.put("P", Level::column, x);
    io.step(step);
    EXPECT_FALSE(io.files().empty());
    EXPECT_GE(io.timers().bytes_written, bytes);
    bytes = io.timers().bytes_written;
    if (step % 20 == 0) io.flush();
  }
  io.close();
  EXPECT_EQ(warnings, "");  // Such as that there is no second thread.
  EXPECT_EQ(NetcdfFile(scratch / names_in(scratch.path(), ".h0.").at(0)).values("X"), expected);
}

}  // namespace
}  // namespace landio::test
