#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <vector>

#include "landio/landio.hpp"
#include "tests/support/netcdf_file.hpp"
#include "tests/support/ranks.hpp"
#include "tests/support/scratch.hpp"

// Built with ThreadSanitizer, which fails the program if the host's thread and the writer's race.
namespace landio::test {
namespace {

constexpr int steps = 48;

// The first tape has a record for each step, and ends up in one file. The others take each way from
// sums to a file, in files so short that the writer also reads what describes the model.
constexpr const char* tapes = R"(
pio_async: true
hist_define: {WARMEST: daily_max(X), DEPTH: 'integral(LAYERS, 0, 2)'}
hist_nhtfrq: [1, 2, 5, 3, 4, 3, 1 day, 3, 6]
hist_mfilt: [50, 2, 3, 2, 2, 2, 1, 2, 2]
hist_dov2xy(2): false
hist_fincl2: ["X:STD", COLS_WTGCELL]
hist_fincl3: ["X:X", LAYERS, WARMEST, DEPTH]
hist_deflate(3): 1
hist_keepbits(3): 8
hist_fincl4: [X, LAYERS]
hist_reduce(4): total
hist_fincl5: [X]
hist_by_type(5): column
hist_fincl6: [X, "X:L43200"]
hist_map(6): )" LANDIO_STORED R"(/map.nc
hist_fincl7: [X]
hist_diurnal(7): 6 hours
hist_sites(7): )" LANDIO_STORED R"(/towers.csv
hist_fincl8: [X, LAYERS]
hist_split(8): true
hist_region(8): {lat: [-50, 10], lon: [340, 80]}
hist_fincl9: [BROKEN]
restart_option: nsteps
restart_n: 17
)";

// All 12 cells of the stored map's source are land, with two columns each. Each rank has six.
void run_and_check(const std::string& conventions) {
  const Scratch scratch;
  const std::vector<double> lat{-40, 0, 40};
  const std::vector<double> lon{0, 70, 190, 350};
  std::vector<int> ids(6);
  std::iota(ids.begin(), ids.end(), 6 * rank_in(MPI_COMM_WORLD));
  const std::vector<double> area(ids.size(), 100);
  const std::vector<int> parent{0, 1, 2, 3, 4, 5, 0, 1, 2, 3, 4, 5};
  std::vector<double> weight(parent.size(), 0.5);
  std::vector<int> type(parent.size(), 1);
  std::vector<int> active(parent.size(), 1);
  std::vector<double> x(parent.size());
  std::vector<double> layers(2 * parent.size());
  const std::vector<double> broken(ids.size(), std::nan(""));
  std::string warnings;
  Recorder io(MPI_COMM_WORLD,
              Config::from_text(
                  tapes + ("conventions: " + conventions + "\noutput_dir: " + scratch.path())),
              {}, [&](Severity severity, std::string_view text) {
                if (severity != Severity::note) warnings += text;
              });
  io.set_grid({.lat = lat, .lon = lon, .ids = ids, .area = area});
  io.add_level(Level::column,
               {.parent = parent, .weight = weight, .active = active, .changing_type = type});
  io.name_type(Level::column, 2, "new");
  const std::vector<double> depth{0.5, 1.5};
  const std::vector<double> edges{0, 1, 2};
  io.add_field("X", Level::column, x);
  io.add_field("LAYERS", Level::column,
               layered(layers, io.add_axis("lev", depth, {.bounds = edges})));
  io.add_field("BROKEN", Level::gridcell, broken, {.default_on = false});
  io.add_constant("C", Level::column, x);
  io.add_state("X", Level::column, x);
  io.start();

  std::vector<double> expected;
  std::int64_t bytes = 0;
  for (int step = 1; step <= steps; ++step) {
    std::ranges::fill(x, step);
    std::ranges::fill(layers, step);
    weight[0] = step % 2 == 0 ? 0.25 : 0.5;
    active[1] = step % 3;
    type[2] = 1 + step % 2;
    expected.insert(expected.end(), 12, step);
    io.add_axis("late" + std::to_string(step), 2);
    io.set_attribute("step", step);
    io.put("P", Level::column, x);
    io.step(step);
    EXPECT_FALSE(io.files().empty());
    EXPECT_GE(io.timers().bytes_written, bytes);
    bytes = io.timers().bytes_written;
    if (step % 20 == 0) io.flush();
    if (step == 30) io.write_restart(scratch / "named.nc");
  }
  io.close();
  if (!is_root()) return;
  EXPECT_NE(warnings.find("'BROKEN' has 12 NaN"), std::string::npos);
  EXPECT_EQ(NetcdfFile(scratch / names_in(scratch.path(), ".h0.").at(0)).values("X"), expected);
}

TEST(Races, NoneWhileTheHostStepsAsksAndCheckpoints) {
  for (const char* conventions : {"landio", "elm"}) run_and_check(conventions);
}

}  // namespace
}  // namespace landio::test
