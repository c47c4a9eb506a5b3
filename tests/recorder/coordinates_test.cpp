#include <cmath>
#include <numbers>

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

// Rank 1 owns the first cell, and the others nothing.
std::string file_of_cell(MPI_Comm comm, const std::string& folder, Grid grid,
                         const char* field = "X") {
  const std::vector<int> ids(rank_in(comm) == 1 ? 1 : 0);
  const Values values(ids.size(), 1);
  grid.ids = ids;
  if (ids.empty()) grid.area = grid.landfrac = {};
  Recorder io = quiet_recorder(comm, folder, "hist_nhtfrq: 1\noverwrite: true\n");
  io.set_grid(grid);
  io.add_field(field, Level::gridcell, values);
  io.start();
  io.step(1);
  io.close();
  MPI_Barrier(comm);
  return only_file(folder, ".h0.");
}

TEST(Coordinates, ALoneRowOrColumnIsAsWideAsItsAreasSay) {
  const Scratch scratch;
  on_ranks(2, [&](MPI_Comm comm) {
    const auto expect_bounds = [&](const Values& lat, const Values& lon, bool has_area,
                                   const Values& lat_bounds, const Values& lon_bounds) {
      constexpr double radians = std::numbers::pi / 180;
      const Values area{6371.22 * 6371.22 * (lon_bounds[1] - lon_bounds[0]) * radians *
                        (std::sin(lat_bounds[1] * radians) - std::sin(lat_bounds[0] * radians))};
      const Grid grid{.lat = lat, .lon = lon, .area = has_area ? Array(area) : Array()};
      const NetcdfFile file(file_of_cell(comm, scratch.path(), grid));
      for (const auto& [name, wanted] :
           {std::pair{"lat_bnds", lat_bounds}, {"lon_bnds", lon_bounds}}) {
        const Values found = file.values(name);
        for (std::size_t i = 0; i < wanted.size(); ++i)
          EXPECT_NEAR(found.at(i), wanted[i], 1e-5) << name;
      }
      MPI_Barrier(comm);
    };
    expect_bounds({60}, {0, 10}, true, {58, 62}, {-5, 5, 5, 15});
    expect_bounds({90}, {0, 10}, true, {87, 90}, {-5, 5, 5, 15});
    expect_bounds({60}, {0, 10}, false, {55, 65}, {-5, 5, 5, 15});
    expect_bounds({0, 10}, {180}, true, {-5, 5, 5, 15}, {0, 360});
    expect_bounds({40}, {7}, true, {39.75, 40.25}, {6.75, 7.25});
    expect_bounds({-90}, {7}, false, {-90, -89.5}, {6.75, 7.25});
  });
}

TEST(Coordinates, TheGridsLandFractionIsWrittenUnlessAFieldHasItsName) {
  const Scratch scratch;
  on_ranks(2, [&](MPI_Comm comm) {
    const Values lat{0};
    const Values lon{0, 10};
    const Values landfrac{0.25};
    const Grid grid{.lat = lat, .lon = lon, .landfrac = landfrac};
    EXPECT_EQ(NetcdfFile(file_of_cell(comm, scratch.path(), grid)).values("landfrac").at(0), 0.25);
    MPI_Barrier(comm);
    EXPECT_EQ(
        NetcdfFile(file_of_cell(comm, scratch.path(), grid, "landfrac")).values("landfrac").at(0),
        1);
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
