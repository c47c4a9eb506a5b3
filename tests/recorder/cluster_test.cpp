#include <fmt/format.h>
#include <netcdf.h>
#include <sys/syscall.h>
#include <sys/vfs.h>
#include <unistd.h>

#include <array>
#include <iostream>
#include <map>
#include <numeric>
#include <set>

#include "decomp/communicator.hpp"
#include "tests/recorder/job.hpp"
#include "tests/support/counters.hpp"

// What only a large job would show: its counts, and what it asks of a parallel file system.
namespace {

constexpr std::int64_t lustre = 0x0bd00bd0;
constexpr std::int64_t gpfs = 0x47504653;
constexpr std::int64_t nfs = 0x6969;
constexpr std::int64_t gpfs_block = 64 << 10;

std::int64_t pretended_file_system = 0;
std::map<std::string, std::string> hints_given;
std::string stripes_at_creation;
std::vector<std::int64_t> edges_of_writes;

}  // namespace

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): glibc's names are reserved.
extern "C" int statfs(const char* path, struct statfs* status) noexcept {
  const auto result = static_cast<int>(syscall(SYS_statfs, path, status));
  if (pretended_file_system != 0) {
    status->f_type = pretended_file_system;
    status->f_bsize = gpfs_block;
  }
  return result;
}

extern "C" ssize_t pwrite(int file, const void* bytes, size_t count, off_t offset) {
  if (count > 1000)  // Not the time axis.
    edges_of_writes.insert(edges_of_writes.end(), {offset, offset + static_cast<off_t>(count)});
  return syscall(SYS_pwrite64, file, bytes, count, offset);
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)

extern "C" int MPI_File_open(MPI_Comm comm, const char* filename, int amode, MPI_Info info,
                             MPI_File* fh) {
  for (const char* key : {"striping_unit", "striping_factor", "romio_cb_write"}) {
    std::array<char, 64> value{};
    int found = 0;
    if (info != MPI_INFO_NULL) MPI_Info_get(info, key, value.size() - 1, value.data(), &found);
    hints_given[key] = value.data();
  }
  if ((amode & MPI_MODE_CREATE) != 0) stripes_at_creation = hints_given["striping_factor"];
  return PMPI_File_open(comm, filename, amode, info, fh);
}

namespace landio::test {
namespace {

constexpr std::int64_t grid_points = 1 << 19;
constexpr std::int64_t grid_planes = 24;

class Cluster : public testing::Test {
 protected:
  // Writes two records of 48 MiB from all ranks, and returns the counts of the second.
  // Every third point is land.
  Counts record_on(std::int64_t file_system, const std::string& config) {
    const std::string folder = scratch / std::to_string(++runs);
    pretended_file_system = file_system;
    Recorder io =
        quiet_recorder(MPI_COMM_WORLD, folder, "hist_nhtfrq: 1\nhist_mfilt: 3\n" + config);
    ids = io.deal_cells(grid_points / 3);
    for (std::int64_t& id : ids) id *= 3;
    const Values lat(512), lon(1024), values(ids.begin(), ids.end());
    io.set_grid({.lat = lat, .lon = lon, .ids = ids});
    for (int f = 0; f < grid_planes; ++f)
      io.add_field(fmt::format("V{}", f), Level::gridcell, values);
    io.start();
    pretended_file_system = 0;  // MPI-IO must see the real one.
    io.step(1);
    const Counts mark = counts_so_far();
    edges_of_writes.clear();
    io.step(2);
    const Counts counts = counts_since(mark);
    edges = edges_of_writes;
    io.close();
    on_root([&] {
      const Values last = NetcdfFile(only_file(folder, ".h0.")).values("V23");
      for (std::int64_t id = 0; id + 3 <= grid_points; id += 3)
        ASSERT_EQ(last[grid_points + id], id);
    });
    return counts;
  }

  Communicator world{MPI_COMM_WORLD};
  bool has_nodes = world.node().size() < world.size();
  Scratch scratch;
  int runs = 0;
  std::vector<std::int64_t> ids;
  std::vector<std::int64_t> edges;
};

// The formulas are those of docs/performance.md.
TEST_F(Cluster, CountsAreThoseOfTheManualsModel) {
  constexpr std::int64_t band_points = 1 << 18;
  constexpr int writers_per_band = 2;
  constexpr int batches = 3;  // Of 8 planes.
  const int stride = world.size() / 4;
  const Counts counts = record_on(0, fmt::format("nsegspc: 1\npio_numiotasks: 4\npio_stride: {}\n"
                                                 "pio_buffer_size_limit: {}\n",
                                                 stride, 8 << 20));
  std::array<std::int64_t, 2> cells_in_band{};
  for (const std::int64_t id : ids) ++cells_in_band.at(id / band_points);

  std::int64_t sent = 0;
  std::int64_t bytes = 0;
  std::vector<std::int64_t> arriving(world.size());
  for (int band = 0; band < 2; ++band) {
    for (int batch = 0; batch < batches && cells_in_band.at(band) > 0; ++batch) {
      const int writer = (band * writers_per_band + batch % writers_per_band) * stride;
      if (writer == world.rank()) continue;
      ++sent;
      ++arriving[writer];
      bytes += 8 * ((cells_in_band.at(band) + 1) / 2 * 8);
    }
  }
  world.sum(arriving);
  const std::int64_t received = arriving[world.rank()];
  const bool invites = world.size() > 64;
  EXPECT_EQ(counts.messages, sent + (invites ? received : 0));
  EXPECT_EQ(counts.receives, received + (invites ? sent : 0));
  EXPECT_EQ(counts.message_bytes, bytes);
  EXPECT_LE(counts.collectives + counts.broadcasts, 40);
  if (world.rank() > 1) return;
  std::cout << fmt::format("rank {} of {}: sent {} with {} bytes, received {}; {} collectives\n",
                           world.rank(), world.size(), counts.messages, counts.message_bytes,
                           counts.receives, counts.collectives + counts.broadcasts);
}

TEST_F(Cluster, HintsFollowTheFileSystemUnlessGiven) {
  const auto expect_hints = [&](std::int64_t file_system, const std::string& config,
                                const std::vector<std::string>& expected) {
    record_on(file_system, "pio_numiotasks: 5\n" + config);
    on_root([&] {
      EXPECT_EQ((std::vector{hints_given["striping_unit"], hints_given["striping_factor"],
                             hints_given["romio_cb_write"]}),
                expected);
      EXPECT_EQ(stripes_at_creation, expected[1]);
    });
  };
  const std::string buffering = has_nodes ? "enable" : "disable";
  expect_hints(0, "", {"", "", "disable"});
  expect_hints(gpfs, "", {"65536", "", buffering});
  expect_hints(lustre, "", {"1048576", "4", buffering});
  expect_hints(lustre, "pio_hints: {striping_factor: 3}\n", {"1048576", "3", buffering});
}

TEST_F(Cluster, OnlyTheEndsOfARoundCutAStripe) {
  if (!has_nodes) GTEST_SKIP() << "needs several nodes and ROMIO";
  const auto edges_inside_stripes = [&](const std::string& hint) {
    // These nodes share a name, so ROMIO would write from only one.
    record_on(gpfs, "pio_numiotasks: 6\npio_hints: {cb_config_list: '*:*'" + hint + "}\n");
    std::int64_t count = std::ranges::count_if(edges, [](auto at) { return at % gpfs_block != 0; });
    world.sum({&count, 1});
    return count;
  };
  EXPECT_EQ(edges_inside_stripes(""), 2);
  constexpr int bands = 2;  // Each writes its part of a plane alone.
  EXPECT_EQ(edges_inside_stripes(", romio_cb_write: disable"), 2 * bands * grid_planes);
}

TEST_F(Cluster, OnNfsOnlyTheFirstNodeWrites) {
  if (!has_nodes) GTEST_SKIP() << "needs several nodes";
  std::int64_t first_on_node = world.rank();
  world.node().minimum({&first_on_node, 1});
  for (const std::int64_t file_system : {gpfs, nfs}) {
    record_on(file_system, "pio_typename: plain\npio_numiotasks: 6\n");
    EXPECT_EQ(edges.empty(), file_system == nfs && first_on_node > 0);
  }
}

void write_all_land(const std::string& path, int side) {
  int file = 0;
  std::array<int, 2> dimensions{};
  ASSERT_EQ(nc_create(path.c_str(), NC_CLOBBER, &file), NC_NOERR);
  nc_def_dim(file, "nj", side, dimensions.data());
  nc_def_dim(file, "ni", side, &dimensions[1]);
  int variable = 0;
  for (const char* name : {"xc", "yc", "mask"})
    nc_def_var(file, name, NC_DOUBLE, 2, dimensions.data(), &variable);
  nc_enddef(file);
  std::array<Values, 3> values;
  for (int point = 0; point < side * side; ++point) {
    const int row = point / side;
    values[0].push_back(point % side * 0.25);
    values[1].push_back(row * 0.25);
    values[2].push_back(1);
  }
  for (int v = 0; v < 3; ++v) nc_put_var_double(file, v, values.at(v).data());
  ASSERT_EQ(nc_close(file), NC_NOERR);
}

TEST_F(Cluster, ReadingTheDomainBringsARankOnlyItsShare) {
  constexpr std::int64_t side = 300;
  on_root([&] { write_all_land(scratch / "domain.nc", side); });
  const Recorder io = quiet_recorder(MPI_COMM_WORLD, scratch.path(), "");
  const Counts mark = counts_so_far();
  const Domain domain = io.read_domain(scratch / "domain.nc");
  const Counts counts = counts_since(mark);
  EXPECT_EQ(domain.ids, io.deal_cells(side * side));
  EXPECT_LE(counts.broadcast_bytes, 2 * side * 8 + 1000);
  EXPECT_TRUE(is_root() || counts.message_bytes <= 64 * std::ssize(domain.ids));
}

}  // namespace
}  // namespace landio::test
