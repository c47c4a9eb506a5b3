#include <algorithm>
#include <array>
#include <cstdlib>
#include <numeric>

#include "tests/recorder/job.hpp"

namespace landio::test {
namespace {

class SizeLimit : public testing::Test {
 protected:
  // Writes and reads back one variable of 50 cells, shared 40 to 10, through one writer.
  void expect_round_trip(std::int64_t layers, std::int64_t batch_bytes) const {
    const std::string config =
        "pio_numiotasks: 1\npio_buffer_size_limit: " + std::to_string(batch_bytes) + "\n";
    for (const bool reading : {false, true}) {
      on_ranks(2, [&](MPI_Comm comm) {
        const bool has_most = (rank_in(comm) == 0) == reading;
        std::vector<std::int64_t> ids(has_most ? 40 : 10);
        std::iota(ids.begin(), ids.end(), has_most ? 10 : 0);
        Values values(ids.size() * layers);
        const auto first = static_cast<double>(ids[0] * layers);
        if (!reading) std::iota(values.begin(), values.end(), first);
        Recorder io = quiet_recorder(comm, scratch.path(), reading ? config + resume : config);
        set_row(io, 50, ids);
        io.add_state("BIG", Level::gridcell, interleaved(values, io.add_axis("item", layers)));
        io.start();
        io.step(io.nstep() + 1);
        if (!reading) io.write_restart();
        io.close();
        double expected = first;
        EXPECT_TRUE(
            std::all_of(values.begin(), values.end(), [&](double x) { return x == expected++; }));
      });
    }
    on_root([&] {
      const NetcdfFile file(only_file(scratch.path(), ".r."));
      const auto length = static_cast<std::size_t>(layers);
      for (std::size_t at = 50 * length - 1; at > length; at -= length - 7) {
        ASSERT_EQ(file.value_at("BIG", {at / length, at % length}), at);
      }
    });
  }

  Scratch scratch;
};

TEST_F(SizeLimit, TenMebibytesPassThroughOneWriterInBatchesOfOne) {
  expect_round_trip((10 << 20) / (50 * 8) + 1, 1 << 20);
}

TEST_F(SizeLimit, AVariableOverFourGibibytesIsWrittenAndReadBack) {
  if (std::getenv("LANDIO_LARGE_TESTS") == nullptr) {
    GTEST_SKIP() << "set LANDIO_LARGE_TESTS=1; it needs 8 GB of memory and 5 GB of disk";
  }
  expect_round_trip(11'500'000, 1 << 30);
}

// Only the last layer is on the disk. With a stride of 0, that is also the one which stays in
// memory.
TEST(SparseFile, AVariableOverFourGibibytesIsRead) {
  const Scratch scratch;
  constexpr std::size_t cells = 1 << 16;
  constexpr std::size_t layers = (1 << 13) + 1;
  Values last(cells);
  std::iota(last.begin(), last.end(), 1);
  on_root([&] {
    int file = 0;
    std::array<int, 2> dimensions{};
    int variable = 0;
    nc_check(nc_create((scratch / "big.nc").c_str(), NC_64BIT_DATA, &file));
    nc_check(nc_set_fill(file, NC_NOFILL, nullptr));
    nc_check(nc_def_dim(file, "item", layers, dimensions.data()));
    nc_check(nc_def_dim(file, "gridcell", cells, &dimensions[1]));
    nc_check(nc_def_var(file, "BIG", NC_DOUBLE, 2, dimensions.data(), &variable));
    nc_check(nc_enddef(file));
    const std::array<std::size_t, 2> start{layers - 1, 0};
    const std::array<std::size_t, 2> count{1, cells};
    nc_check(nc_put_vara_double(file, variable, start.data(), count.data(), last.data()));
    nc_check(nc_close(file));
  });
  on_ranks(1, [&](MPI_Comm comm) {
    std::vector<std::int64_t> ids(cells);
    std::iota(ids.begin(), ids.end(), 0);
    Values values(ids.size(), -1);
    Recorder io = quiet_recorder(comm, scratch.path(), "finidat: " + scratch / "big.nc" + "\n");
    set_row(io, cells, ids);
    io.add_state("BIG", Level::gridcell, Array(values).along(io.add_axis("item", layers), 0));
    io.start();
    EXPECT_TRUE(values == last);
  });
}

TEST_F(SizeLimit, AFormatTooSmallIsRefusedAtTheStart) {
  Model model({.rows = 5, .columns = 8, .cells = 40, .levels = {}});
  double value = 0;
  // Strides of 0 make 5 GiB of one value.
  Job job{.folder = scratch.path(), .described = [&](Recorder& io, Host& host) {
            const Array huge = Array(&value, std::ssize(host.points(Level::gridcell)), 0)
                                   .along(io.add_axis("item", 1 << 24), 0);
            io.add_state("FIRST", Level::gridcell, huge);
            io.add_state("SECOND", Level::gridcell, huge);
          }};
  run(model, job);
  job.config = "pio_netcdf_format: 64bit_offset\n";
  EXPECT_TRUE(is_refused(model, job, ErrorKind::config, {"FIRST", "64bit_data"}));
}

TEST_F(SizeLimit, CellIdsMayPass32Bits) {
  const std::vector<std::int64_t> all{5, (1LL << 31) + 5, (1LL << 32) + 5, (1LL << 33) - 1};
  for (const int ranks : {2, 3}) {
    on_ranks(ranks, [&](MPI_Comm comm) {
      std::vector<std::int64_t> ids;
      for (int cell = 3 - rank_in(comm); cell >= 0; cell -= ranks) ids.push_back(all[cell]);
      auto state = ranks == 2 ? ids : std::vector<std::int64_t>(ids.size());
      const Values degrees(ids.size(), 1);
      Recorder io = quiet_recorder(comm, scratch.path(), ranks == 2 ? "" : resume);
      io.set_grid({.lat = degrees, .lon = degrees, .ids = ids, .unstructured_size = 1LL << 33});
      io.add_state("id", Level::gridcell, state);
      io.start();
      EXPECT_EQ(state, ids);
      io.step(io.nstep() + 1);
      if (ranks == 2) io.write_restart();
    });
  }
  on_root([&] {
    EXPECT_EQ(NetcdfFile(only_file(scratch.path(), ".r.")).values("id"),
              Values(all.begin(), all.end()));
  });
}

}  // namespace
}  // namespace landio::test
