#include <algorithm>
#include <cmath>

#include "tests/recorder/job.hpp"

namespace landio::test {
namespace {

// Latitudes -75, -45 ... 75; longitudes 0, 45 ... 315. Tape 1 is global and tape 2 the region.
class Regions : public testing::Test {
 protected:
  [[nodiscard]] std::string tapes(const std::string& box) const {
    return "hist_nhtfrq: [3, 3]\nhist_mfilt: [2, 2]\nhist_region(2): " + box + "\n" +
           all_fields_on(2, model);
  }

  void expect_box(const std::string& box, const std::vector<int>& rows,
                  const std::vector<int>& columns) {
    SCOPED_TRACE(box);
    const std::string folder = scratch / std::to_string(++runs);
    run(model, {folder, tapes(box), 1 + runs % 2 * 4, Layout::root_empty, 4, {4}});
    run(model, {folder, tapes(box) + resume, 2, Layout::dealt, 6});
    on_root([&] {
      const NetcdfFile global(only_file(folder, ".h0."));
      const NetcdfFile file(only_file(folder, ".h1."));
      for (const char* name : {"GPP", "TSOI", "RAIN", "area"}) {
        const Values everywhere = global.values(name);
        Values expected;
        for (std::size_t plane = 0; plane < everywhere.size(); plane += 48) {
          for (const std::size_t row : rows) {
            for (const int column : columns)
              expected.push_back(everywhere[plane + 8 * row + column]);
          }
        }
        EXPECT_EQ(file.values(name), expected) << name;
      }
      const Values lon = file.values("lon");
      ASSERT_EQ(lon.size(), columns.size());
      EXPECT_TRUE(std::is_sorted(lon.begin(), lon.end()));
      for (std::size_t i = 0; i < lon.size(); ++i) {
        EXPECT_EQ(std::remainder(lon[i] - model.lon[columns[i]], 360), 0);
      }
      EXPECT_EQ(file.values("lat").front(), model.lat[rows.front()]);
    });
  }

  Scratch scratch;
  Model model = typical_model({.rows = 6, .columns = 8, .cells = 36});
  int runs = 0;
};

TEST_F(Regions, EqualTheSameCellsOfTheGlobalTape) {
  expect_box("{lat: [-45, 20], lon: [45, 140]}", {1, 2, 3}, {1, 2, 3});
  expect_box("{lat: [-90, 90], lon: [-180, 180]}", {0, 1, 2, 3, 4, 5}, {4, 5, 6, 7, 0, 1, 2, 3});
}

TEST_F(Regions, CrossThePrimeMeridian) {
  expect_box("{lat: [0, 90], lon: [-100, 50]}", {3, 4, 5}, {6, 7, 0, 1});
  expect_box("{lat: [0, 90], lon: [260, 50]}", {3, 4, 5}, {6, 7, 0, 1});
}

TEST_F(Regions, CrossTheDateLine) {
  expect_box("{lat: [-50, 0], lon: [130, -130]}", {1, 2}, {3, 4, 5});
  for (double& longitude : model.lon) longitude -= 180;
  expect_box("{lat: [-50, 0], lon: [130, -130]}", {1, 2}, {7, 0, 1});
}

TEST_F(Regions, OfAnUnstructuredGridOrAVectorTapeHoldTheCellsInTheBox) {
  model.shape.unstructured = true;
  run(model, {scratch.path(),
              tapes("{lat: [0, 90], lon: [-100, 50]}") +
                  "hist_nhtfrq(3): 3\nhist_dov2xy(3): false\nhist_fincl3: [GPP]\n"
                  "hist_region(3): {lat: [0, 90], lon: [-100, 50]}\n",
              3, Layout::root_empty, 3});
  on_root([&] {
    const Quantity& field = model.fields[0];
    const auto in_box = [&](Level level) {
      const Values all = expected_record(model, field, level, {1, 3});
      Values inside;
      for (int point = 0; point < model.size(level); ++point) {
        const int cell = model.points[level][point].cell;
        const double lon = model.cell_lon(cell);
        if (model.cell_lat(cell) > 0 && (lon < 50 || lon > 260)) inside.push_back(all[point]);
      }
      return inside;
    };
    expect_record(NetcdfFile(only_file(scratch.path(), ".h1.")), field, 0, in_box(Level::gridcell));
    expect_record(NetcdfFile(only_file(scratch.path(), ".h2.")), field, 0, in_box(Level::pft));
  });
}

TEST_F(Regions, AnEmptyBoxIsAnErrorAtTheStart) {
  EXPECT_TRUE(is_refused(model, {scratch.path(), tapes("{lat: [1, 2], lon: [1, 2]}")},
                         ErrorKind::config, {"hist_region"}));
}

}  // namespace
}  // namespace landio::test
