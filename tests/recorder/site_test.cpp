#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numbers>
#include <random>

#include "tests/recorder/job.hpp"

namespace landio::test {
namespace {

struct Site {
  std::string name;
  double lat = 0;
  double lon = 0;
};

double kilometres(const Model& model, int cell, const Site& site) {
  constexpr double radian = std::numbers::pi / 180;
  const double lat = model.cell_lat(cell) * radian;
  return 6371 *
         std::acos(std::min(1.0, std::sin(lat) * std::sin(site.lat * radian) +
                                     std::cos(lat) * std::cos(site.lat * radian) *
                                         std::cos((model.cell_lon(cell) - site.lon) * radian)));
}

int nearest_cell(const Model& model, const Site& site) {
  int best = 0;
  for (int cell = 1; cell < model.shape.cells; ++cell) {
    if (kilometres(model, cell, site) < kilometres(model, best, site)) best = cell;
  }
  return best;
}

// Tape 1 is global, and tape 2 has the same fields at the sites.
class Sites : public testing::Test {
 protected:
  [[nodiscard]] std::string tapes() const {
    return "hist_nhtfrq: [3, 3]\nhist_mfilt: [2, 2]\nhist_sites(2): " + csv + "\n" +
           all_fields_on(2, model);
  }

  void write_sites(const std::vector<Site>& sites) const {
    std::string text = "name,lat,lon\n";
    for (const auto& site : sites) text += fmt::format("{},{},{}\n", site.name, site.lat, site.lon);
    on_root([&] { write_file(csv, text); });
  }

  void expect_cells(const std::string& folder, const std::vector<int>& cells) const {
    const NetcdfFile global(only_file(folder, ".h0."));
    const NetcdfFile file(only_file(folder, ".h1."));
    const std::size_t grid = model.lat.size() * model.lon.size();
    for (const auto& field : model.fields) {
      const Values everywhere = global.values(field.name);
      Values expected;
      for (std::size_t plane = 0; plane < everywhere.size(); plane += grid) {
        for (const int cell : cells) expected.push_back(everywhere[plane + model.ids[cell]]);
      }
      EXPECT_EQ(file.values(field.name), expected) << field.name;
    }
    for (std::size_t site = 0; site < cells.size(); ++site) {
      EXPECT_EQ(file.value_at("lat", {site}), model.cell_lat(cells[site]));
      EXPECT_EQ(file.value_at("lon", {site}), model.cell_lon(cells[site]));
    }
  }

  Scratch scratch;
  Model model = typical_model({.rows = 6, .columns = 8, .cells = 20});
  std::string csv = scratch / "sites.csv";
};

TEST_F(Sites, EqualTheNearestCellsOfTheGlobalTapeAcrossARestart) {
  std::mt19937 random(1);
  std::uniform_real_distribution<double> share(-1, 1);
  std::vector<Site> sites;
  std::vector<int> cells;
  // More sites than cells, so that some share one.
  for (int n = 0; n < 40; ++n) {
    sites.push_back({fmt::format("tower {}", 40 - n), 90 * share(random), 180 * share(random)});
    cells.push_back(nearest_cell(model, sites.back()));
  }
  write_sites(sites);
  for (const int ranks : {1, 3, 6}) {
    model.shape.unstructured = ranks == 3;
    const std::string folder = scratch / std::to_string(ranks);
    run(model, {folder, tapes(), ranks, Layout::root_empty, 4, {4}});
    run(model, {folder, tapes() + resume, 2, Layout::dealt, 6});
    on_root([&] {
      expect_cells(folder, cells);
      const NetcdfFile file(only_file(folder, ".h1."));
      EXPECT_EQ(file.text("", "featureType"), "timeSeries");
      EXPECT_EQ(file.dimensions("GPP"), (Words{"time", "site"}));
      EXPECT_EQ(file.dimensions("TSOI"), (Words{"time", "lev2", "site"}));
      for (std::size_t n = 0; n < sites.size(); ++n) {
        EXPECT_EQ(file.strings("site_name").at(n), sites[n].name);
        EXPECT_EQ(file.value_at("site_lat", {n}), sites[n].lat);
        EXPECT_EQ(file.value_at("site_lon", {n}), sites[n].lon);
        EXPECT_NEAR(file.value_at("site_distance", {n}) / kilometres(model, cells[n], sites[n]), 1,
                    2e-3);
      }
    });
  }
}

TEST_F(Sites, TiesGoToTheLowestCellOnAnyLayout) {
  // Latitudes -45 and 45; longitudes 0, 45 ... 315.
  model = typical_model({.rows = 2, .columns = 8, .cells = 16});
  write_sites({{"equator", 0, 90},
               {"between two", 45, 112.5},
               {"among four", 0, 202.5},
               {"across zero", 45, -22.5},
               {"pole", 90, 100}});
  for (const int ranks : {1, 4}) {
    const std::string folder = scratch / std::to_string(ranks);
    run(model, {folder, tapes(), ranks, Layout::shuffled, 3});
    on_root([&] { expect_cells(folder, {2, 10, 4, 8, 8}); });
  }
}

TEST_F(Sites, OneFarFromLandIsReported) {
  model = typical_model({.rows = 90, .columns = 180, .cells = 1});
  write_sites({{"Inland", model.cell_lat(0), model.cell_lon(0)},
               {"Adrift", -model.cell_lat(0), std::fmod(model.cell_lon(0) + 180, 360)}});
  const Outcome outcome = run(model, {scratch.path(), tapes()});
  on_root([&] {
    EXPECT_TRUE(mentions(outcome.warnings, {"Adrift"}));
    EXPECT_FALSE(mentions(outcome.warnings, {"Inland"}));
  });
}

TEST_F(Sites, AVectorTapeKeepsTheirColumnsAndPfts) {
  write_sites(
      {{"a", model.cell_lat(4), model.cell_lon(4)}, {"b", model.cell_lat(11), model.cell_lon(11)}});
  run(model, {scratch.path(), tapes() + "hist_dov2xy(2): false\n", 3, Layout::root_empty, 3});
  on_root([&] {
    const NetcdfFile file(only_file(scratch.path(), ".h1."));
    for (const auto& field : model.fields) {
      const Values all = expected_record(model, field, field.level, {1, 3});
      Values expected;
      for (std::size_t i = 0; i < all.size(); ++i) {
        const int cell = model.points[field.level][i % model.size(field.level)].cell;
        if (cell == 4 || cell == 11) expected.push_back(all[i]);
      }
      expect_record(file, field, 0, expected);
    }
  });
}

TEST_F(Sites, AnEditedListIsAChangedTape) {
  write_sites({{"a", model.cell_lat(4), model.cell_lon(4)}});
  run(model, {scratch.path(), tapes(), 2, Layout::dealt, 4, {4}});
  write_sites({{"a", model.cell_lat(5), model.cell_lon(5)}});
  EXPECT_TRUE(
      is_refused(model, {scratch.path(), tapes() + resume}, ErrorKind::config, {"hist_sites"}));
}

}  // namespace
}  // namespace landio::test
