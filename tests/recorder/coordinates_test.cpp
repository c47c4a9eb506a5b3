#include "tests/recorder/job.hpp"

namespace landio::test {
namespace {

// Four points in a row. Rank 0 owns the two on land; ranks 1 and 2 give the mesh, backwards.
struct Strip {
  explicit Strip(MPI_Comm comm) {
    const int rank = rank_in(comm);
    if (rank == 0) {
      ids = {2, 0};
      lon = {20, 0};
      lat = {5, 5};
      return;
    }
    for (const int id : {rank + 1, rank - 1}) {
      const double centre = 10.0 * id;
      mesh_ids.push_back(id);
      mesh_lat.push_back(5);
      mesh_lon.push_back(centre);
      corner_lat.insert(corner_lat.end(), {0, 0, 15});
      corner_lon.insert(corner_lon.end(), {centre - 5, centre + 5, centre});
    }
  }

  [[nodiscard]] Grid grid() const {
    return {.lat = lat,
            .lon = lon,
            .ids = ids,
            .area = lat,
            .unstructured_size = 4,
            .mesh_ids = mesh_ids,
            .mesh_lat = mesh_lat,
            .mesh_lon = mesh_lon,
            .corner_lat = corner_lat,
            .corner_lon = corner_lon};
  }

  std::vector<int> ids, mesh_ids;
  Values lat, lon, mesh_lat, mesh_lon, corner_lat, corner_lon;
};

TEST(Coordinates, AMeshAndLayerBoundsReachTheFile) {
  const Scratch scratch;
  on_ranks(3, [&](MPI_Comm comm) {
    const Strip strip(comm);
    const Values depth{1, 4};
    const Values edges{0, 2, 6};
    Recorder io = quiet_recorder(comm, scratch.path(),
                                 "hist_nhtfrq: [1, 1]\nhist_fincl2: [X]\n"
                                 "hist_region(2): {lat: [0, 9], lon: [15, 25]}\n");
    io.set_grid(strip.grid());
    io.add_axis("lev", depth, {.units = "m", .positive = "down", .bounds = edges});
    io.add_field("X", Level::gridcell, strip.lon);
    io.start();
    io.step(1);
    io.close();
  });
  on_root([&] {
    const NetcdfFile file(only_file(scratch.path(), ".h0."));
    EXPECT_EQ(file.values("lon"), (Values{0, 10, 20, 30}));
    EXPECT_EQ(file.values("lat"), Values(4, 5));
    EXPECT_EQ(file.values(file.text("lon", "bounds")),
              (Values{-5, 5, 0, 5, 15, 10, 15, 25, 20, 25, 35, 30}));
    EXPECT_EQ(file.values(file.text("lat", "bounds")),
              (Values{0, 0, 15, 0, 0, 15, 0, 0, 15, 0, 0, 15}));
    EXPECT_EQ(record_of(file, "X", 0), (Values{0, missing, 20, missing}));
    EXPECT_EQ(file.text("X", "cell_measures"), "area: area_m2");
    EXPECT_EQ(file.text("landmask", "cell_measures"), "area: area_m2");
    EXPECT_FALSE(file.has("area_m2", "coordinates"));
    EXPECT_EQ(file.text("lev", "positive") + file.text("lev", "axis"), "downZ");
    EXPECT_EQ(file.values(file.text("lev", "bounds")), (Values{0, 2, 2, 6}));
    EXPECT_EQ(NetcdfFile(only_file(scratch.path(), ".h1.")).values("lon"), Values{20});
  });
}

TEST(Coordinates, MistakesInThemAreRefusedOnAllRanks) {
  const Scratch scratch;
  on_ranks(3, [&](MPI_Comm comm) {
    const Values depth{1, 4};
    const auto expect_refusal = [&](const char* word, const std::function<void(Strip&)>& spoil,
                                    const AxisOptions& axis = {}) {
      Strip strip(comm);
      if (spoil && rank_in(comm) == 2) spoil(strip);
      Recorder io = quiet_recorder(comm, scratch.path(), "");
      io.set_grid(strip.grid());
      io.add_axis("lev", depth, axis);
      EXPECT_TRUE(throws([&] { io.start(); }, ErrorKind::usage, {word}));
    };
    expect_refusal("twice", [](Strip& s) { s.mesh_ids[0] = 0; });
    expect_refusal("corner_lon", [](Strip& s) { s.corner_lon.pop_back(); });
    expect_refusal("3 to 4 corners", [](Strip& s) { s.corner_lat = s.corner_lon = Values(8); });
    expect_refusal("2 of the grid's 4", [](Strip& s) {
      s.mesh_ids.clear();
      s.mesh_lat = s.mesh_lon = s.corner_lat = s.corner_lon = {};
    });
    const Values too_shallow{0, 2, 3};
    expect_refusal("up or down", {}, {.positive = "deep"});
    expect_refusal("3 are needed", {}, {.bounds = depth});
    expect_refusal("not between", {}, {.bounds = too_shallow});
  });
}

}  // namespace
}  // namespace landio::test
