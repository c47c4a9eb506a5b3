#include <gmock/gmock.h>

#include <array>
#include <cstddef>
#include <cstring>
#include <memory>

#include "landio/landio.h"
#include "landio/landio.hpp"
#include "tests/support/netcdf_file.hpp"
#include "tests/support/ranks.hpp"
#include "tests/support/scratch.hpp"

namespace landio::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

constexpr std::array<double, 1> c_lat{10};
constexpr std::array<double, 3> c_lon{0, 10, 20};

// Two cells, so that the third rank is empty.
class CInterface : public testing::Test {
 protected:
  ~CInterface() override {
    landio_error_free(error);
    landio_destroy(io);
  }

  std::string yaml(const std::string& folder) const {
    return "{hist_nhtfrq: 1, hist_ndens: 1, restart_option: end, output_dir: " +
           (scratch / folder) + "}";
  }

  void create(const char* defaults = nullptr) {
    const std::string text = yaml("c");
    landio_config config = LANDIO_CONFIG_INIT;
    config.yaml = text.c_str();
    config.defaults = defaults;
    const auto quiet = [](void*, landio_severity, const char*) {};
    ASSERT_EQ(landio_create(&io, MPI_COMM_WORLD, &config, nullptr, quiet, nullptr, &error),
              LANDIO_OK);
    ids.resize(landio_deal_cells(io, 2, nullptr, 0));
    cells = landio_deal_cells(io, 2, ids.data(), std::ssize(ids));
    landio_grid grid = LANDIO_GRID_INIT;
    grid.lat = landio_const_array_of(c_lat.data(), LANDIO_FLOAT64, 1);
    grid.lon = landio_const_array_of(c_lon.data(), LANDIO_FLOAT64, 3);
    grid.ids = landio_array_of(ids.data(), LANDIO_INT64, cells);
    landio_set_grid(io, &grid);
  }

  landio_array per_cell(int layers = 1) {
    return landio_array_of(values.data(), LANDIO_FLOAT64, cells * layers);
  }

  void expect_usage_error(landio_status status, const std::string& phrase) {
    EXPECT_EQ(status, LANDIO_ERROR_USAGE);
    EXPECT_THAT(landio_error_message(error), HasSubstr(phrase));
    landio_error_free(std::exchange(error, nullptr));
  }

  // Only the last rank makes the mistake, and all must hear of it.
  void expect_kept(const std::function<void()>& mistake, const std::string& phrase) {
    create();
    if (rank_in(MPI_COMM_WORLD) == world_size() - 1) mistake();
    expect_usage_error(landio_start(io, &error), phrase);
    landio_destroy(std::exchange(io, nullptr));
  }

  Scratch scratch;
  landio_recorder* io = nullptr;
  landio_error* error = nullptr;
  std::vector<std::int64_t> ids;
  std::int64_t cells = 0;
  std::array<double, 6> values{1, 2, 3, 4, 5, 6};
};

TEST_F(CInterface, ShapesArraysAsCppDoes) {
  create();
  const landio_axis two = landio_add_axis(io, "two", 2);
  const landio_axis three = landio_add_axis(io, "three", 3);
  landio_array odd = per_cell();
  odd.stride = 2 * sizeof(double);
  landio_add_field(io, "L", LANDIO_GRIDCELL, landio_layered(per_cell(3), three), nullptr);
  landio_add_field(io, "S", LANDIO_GRIDCELL, landio_along(odd, two, 3 * sizeof(double)), nullptr);
  landio_add_state(io, "LL", LANDIO_GRIDCELL,
                   landio_layered(landio_layered(per_cell(6), two), three), nullptr);
  landio_add_state(io, "II", LANDIO_GRIDCELL,
                   landio_interleaved(landio_interleaved(per_cell(6), two), three), nullptr);
  ASSERT_EQ(landio_start(io, &error), LANDIO_OK) << landio_error_message(error);
  EXPECT_EQ(landio_step(io, 1, nullptr), LANDIO_OK);
  EXPECT_EQ(landio_write_restart(io, nullptr, nullptr), LANDIO_OK);
  EXPECT_EQ(landio_close(io, nullptr), LANDIO_OK);

  Recorder cpp(MPI_COMM_WORLD, Config::from_text(yaml("cpp")), {}, [](auto, auto) {});
  cpp.set_grid({.lat = c_lat, .lon = c_lon, .ids = ids});
  const Axis a = cpp.add_axis("two", 2);
  const Axis b = cpp.add_axis("three", 3);
  cpp.add_field("L", Level::gridcell, layered({values.data(), 3 * cells}, b));
  cpp.add_field("S", Level::gridcell, Array(values.data(), cells, 16).along(a, 24));
  cpp.add_state("LL", Level::gridcell, layered(layered({values.data(), 6 * cells}, a), b));
  cpp.add_state("II", Level::gridcell, interleaved(interleaved({values.data(), 6 * cells}, a), b));
  cpp.start();
  cpp.step(1);
  cpp.write_restart();
  cpp.close();

  on_root([&] {
    for (const auto& name : names_in(scratch / "cpp", ".nc")) {
      const NetcdfFile expected(scratch / ("cpp/" + name));
      const NetcdfFile found(scratch / ("c/" + name));
      for (const char* variable : {"L", "S", "LL", "II"}) {
        if (!expected.has(variable)) continue;
        EXPECT_EQ(found.dimensions(variable), expected.dimensions(variable));
        EXPECT_EQ(found.values(variable), expected.values(variable));
      }
    }
    EXPECT_THAT(NetcdfFile(landio_files(io)[0]).values("S"),
                ElementsAre(1, 1, missing, 4, 4, missing));
  });
}

TEST_F(CInterface, AnyByteButZeroIsTrue) {
  for (const int byte : {0xFF, 0x02}) {
    const auto set = [&](bool& flag) { std::memset(&flag, is_root() ? 1 : byte, 1); };
    create("overwrite: true");
    std::array<unsigned char, 2> flags{static_cast<unsigned char>(byte), 0};
    landio_array logicals = landio_array_of(flags.data(), LANDIO_LOGICAL8, cells);
    set(logicals.given);
    set(logicals.writable);
    landio_field_options field = LANDIO_FIELD_OPTIONS_INIT;
    for (bool* flag : {&field.default_on, &field.absent_as_zero, &field.on_grid}) set(*flag);
    landio_state_options state = LANDIO_STATE_OPTIONS_INIT;
    set(state.optional);
    const std::array<std::int32_t, 1> parent{0};
    landio_subgrid columns = LANDIO_SUBGRID_INIT;
    columns.parent = landio_const_array_of(parent.data(), LANDIO_INT32, cells);
    columns.weight = per_cell();
    columns.active = logicals;
    landio_add_level(io, LANDIO_COLUMN, &columns);
    landio_add_field(io, "ACTIVE", LANDIO_COLUMN, per_cell(), nullptr);
    landio_add_field(io, "FLAG", LANDIO_GRIDCELL, logicals, &field);
    landio_add_state(io, "flag", LANDIO_GRIDCELL, logicals, &state);
    ASSERT_EQ(landio_start(io, &error), LANDIO_OK) << landio_error_message(error);
    ASSERT_EQ(landio_step(io, 1, &error), LANDIO_OK) << landio_error_message(error);
    ASSERT_EQ(landio_close(io, &error), LANDIO_OK);
    on_root([&] {
      const NetcdfFile history(landio_files(io)[0]);
      EXPECT_THAT(history.values("FLAG"), ElementsAre(1, 1, missing));
      EXPECT_THAT(history.values("ACTIVE"), ElementsAre(1, 1, missing));
      const NetcdfFile restart(scratch / ("c/" + names_in(scratch / "c", ".r.").at(0)));
      EXPECT_THAT(restart.values("flag"), ElementsAre(1, 1));
    });
    landio_destroy(std::exchange(io, nullptr));
  }
}

TEST_F(CInterface, OneRanksMistakeReachesAll) {
  expect_kept([&] { landio_add_field(io, "A", 9, per_cell(), nullptr); }, "A: 9 is not a level");
  expect_kept([&] { landio_add_field(io, nullptr, LANDIO_GRIDCELL, per_cell(), nullptr); }, "name");
  expect_kept([&] { landio_add_state(io, "B", LANDIO_GRIDCELL, {}, nullptr); }, "B");
  expect_kept([&] { landio_add_state(io, "C", 0, landio_array_of(nullptr, -1, 0), nullptr); },
              "C: -1 is not a type");
  expect_kept(
      [&] {
        const landio_field_options zeroed{};
        landio_add_field(io, "D", LANDIO_GRIDCELL, per_cell(), &zeroed);
      },
      "LANDIO_*_INIT");
  expect_kept(
      [&] {
        landio_array deep = per_cell();
        for (int i = 0; i < 9; ++i) deep = landio_along(deep, landio_add_axis(io, "one", 1), 0);
        landio_add_state(io, "E", LANDIO_GRIDCELL, deep, nullptr);
      },
      "E: an array has 9 axes");
  expect_kept(
      [&] {
        landio_subgrid both = LANDIO_SUBGRID_INIT;
        both.type = both.changing_type = landio_array_of(nullptr, LANDIO_INT32, 0);
        landio_add_level(io, LANDIO_PFT, &both);
      },
      "both type and changing_type");
}

TEST_F(CInterface, OneRanksMistakeInACollectiveCallReachesAll) {
  landio_clock clock = LANDIO_CLOCK_INIT;
  clock.calendar = is_root() ? LANDIO_NOLEAP : 7;
  expect_usage_error(landio_create(&io, MPI_COMM_WORLD, nullptr, &clock, nullptr, nullptr, &error),
                     "7 is not a calendar");
  EXPECT_EQ(io, nullptr);

  create();
  ASSERT_EQ(landio_start(io, &error), LANDIO_OK);
  bool found = true;
  expect_usage_error(landio_get(io, "X", is_root() ? 0 : -3, per_cell(), &found, &error),
                     "X: -3 is not a level");
  EXPECT_FALSE(found);
}

TEST_F(CInterface, ReportsTheKindOfAnError) {
  landio_config config = LANDIO_CONFIG_INIT;
  config.yaml = "hist_mfilt: [";
  EXPECT_EQ(landio_create(&io, MPI_COMM_WORLD, &config, nullptr, nullptr, nullptr, nullptr),
            LANDIO_ERROR_CONFIG);
  create();
  landio_domain* domain = nullptr;
  EXPECT_EQ(landio_read_domain(io, "absent.nc", &domain, &error), LANDIO_ERROR_IO);
  EXPECT_THAT(landio_error_message(error), HasSubstr("absent.nc"));
  EXPECT_EQ(domain, nullptr);
}

TEST_F(CInterface, SurvivesNullHandles) {
  landio_add_field(nullptr, "A", LANDIO_GRIDCELL, per_cell(), nullptr);
  EXPECT_EQ(landio_files(nullptr)[0], nullptr);
  expect_usage_error(landio_step(nullptr, 1, &error), "no recorder");
  expect_usage_error(landio_create(&io, MPI_COMM_NULL, nullptr, nullptr, nullptr, nullptr, &error),
                     "communicator is null");
}

TEST_F(CInterface, TouchesOnlyWhatAnOlderCallersStructHas) {
  create();
  landio_field_options options = LANDIO_FIELD_OPTIONS_INIT;
  options.struct_size = offsetof(landio_field_options, landunit_mask);
  options.units = "K";
  options.landunit_mask = "beyond the end";
  landio_add_field(io, "T", LANDIO_GRIDCELL, per_cell(), &options);
  ASSERT_EQ(landio_start(io, &error), LANDIO_OK) << landio_error_message(error);
  ASSERT_EQ(landio_step(io, 1, &error), LANDIO_OK);

  landio_timers timers{.struct_size = offsetof(landio_timers, bytes_read), .bytes_read = -5};
  landio_timers_of(io, &timers);
  EXPECT_EQ(timers.bytes_read, -5);
  on_root([&] {
    EXPECT_GT(timers.bytes_written, 0);
    EXPECT_EQ(NetcdfFile(landio_files(io)[0]).text("T", "units"), "K");
  });

  timers.struct_size = sizeof(timers) + 8;
  landio_timers_of(io, &timers);
  expect_usage_error(landio_step(io, 2, &error), "no older than the header");
}

TEST_F(CInterface, PointsAGridAtADomain) {
  const std::array<std::int64_t, 2> owned{4, 1};
  const landio_domain domain{.lat_size = 1,
                             .lon_size = 3,
                             .lat = c_lat.data(),
                             .lon = c_lon.data(),
                             .cells = 2,
                             .ids = owned.data()};
  landio_grid grid = LANDIO_GRID_INIT;
  landio_domain_grid(&domain, &grid);
  EXPECT_EQ(grid.lon.data, c_lon.data());
  EXPECT_EQ(grid.lon.points, 3);
  EXPECT_EQ(grid.ids.data, owned.data());
  EXPECT_EQ(grid.ids.type, LANDIO_INT64);
  EXPECT_FALSE(grid.area.given);
}

TEST_F(CInterface, NoFinalRestartFollowsABadPut) {
  const std::vector<std::function<landio_status()>> next_calls{
      [&] { return landio_step(io, 2, &error); },
      [&] { return landio_write_restart(io, nullptr, &error); },
      [&] { return landio_close(io, &error); }};
  for (const auto& next_call : next_calls) {
    create();
    ASSERT_EQ(landio_start(io, &error), LANDIO_OK) << landio_error_message(error);
    ASSERT_EQ(landio_step(io, 1, &error), LANDIO_OK);
    landio_put(io, "P", is_root() ? 9 : LANDIO_GRIDCELL, per_cell(), nullptr);
    expect_usage_error(next_call(), "P: 9 is not a level");
    EXPECT_EQ(landio_close(io, nullptr), LANDIO_OK);
    landio_destroy(std::exchange(io, nullptr));
    on_root([&] { EXPECT_THAT(names_in(scratch / "c"), ElementsAre()); });
  }
  create();
  ASSERT_EQ(landio_start(io, &error), LANDIO_OK);
  ASSERT_EQ(landio_step(io, 1, &error), LANDIO_OK);
  ASSERT_EQ(landio_close(io, &error), LANDIO_OK);
  on_root([&] { EXPECT_EQ(names_in(scratch / "c", "rpointer").size(), 1U); });
}

TEST_F(CInterface, ARestartIsStreamedAndOpenedEarly) {
  const std::array<std::int32_t, 2> counts{3, 3};
  const auto add_slots = [&] {
    landio_add_items(io, "slot", LANDIO_GRIDCELL,
                     landio_const_array_of(counts.data(), LANDIO_INT32, cells));
  };
  create();
  add_slots();
  ASSERT_EQ(landio_start(io, &error), LANDIO_OK);
  landio_set_attribute_text(io, "origin", "C");
  landio_put_options options = LANDIO_PUT_OPTIONS_INIT;
  options.shape_only = true;
  landio_put_items(io, "height", "slot", per_cell(3), &options);
  const landio_axis two = landio_add_axis(io, "two", 2);
  landio_put(io, "pair", LANDIO_GRIDCELL, landio_layered(per_cell(2), two), nullptr);
  ASSERT_EQ(landio_begin_restart(io, &error), LANDIO_OK);
  landio_put_items(io, "height", "slot", per_cell(3), nullptr);
  ASSERT_EQ(landio_write_restart(io, nullptr, &error), LANDIO_OK);
  landio_destroy(std::exchange(io, nullptr));

  create("start_type: continue");
  add_slots();
  ASSERT_EQ(landio_open_restart(io, &error), LANDIO_OK);
  std::int64_t length = 0;
  EXPECT_EQ(landio_restart_shape(io, "height", &length, 1), 1);
  EXPECT_EQ(length, 6);
  EXPECT_EQ(landio_restart_shape(io, "absent", nullptr, 0), -1);
  EXPECT_STREQ(landio_restart_attribute(io, "origin"), "C");
  values = {};
  bool found = false;
  ASSERT_EQ(landio_get_items(io, "height", "slot", per_cell(3), &found, &error), LANDIO_OK);
  EXPECT_TRUE(found);
  EXPECT_EQ(values[2], cells > 0 ? 3 : 0);

  values = {};
  const landio_array pair = landio_layered(per_cell(2), landio_axis_of_size(2));
  ASSERT_EQ(landio_get(io, "pair", LANDIO_GRIDCELL, pair, &found, &error), LANDIO_OK);
  EXPECT_EQ(values[1], cells > 0 ? 2 : 0);

  const std::array<const char*, 3> former_names{"never", "height", nullptr};
  landio_get_options renamed = LANDIO_GET_OPTIONS_INIT;
  renamed.former_names = former_names.data();
  values = {};
  ASSERT_EQ(
      landio_get_items_with_options(io, "tall", "slot", per_cell(3), &renamed, &found, &error),
      LANDIO_OK);
  EXPECT_TRUE(found);
  EXPECT_EQ(values[2], cells > 0 ? 3 : 0);
}

TEST_F(CInterface, StartsFromAnotherGrid) {
  const std::array<double, 1> site{77};
  const std::vector<std::int64_t> owned(is_root() ? 1 : 0);
  std::vector<double> saved(owned.size(), 42);
  Recorder source(MPI_COMM_WORLD, Config::from_text(yaml("site")), {}, [](auto, auto) {});
  source.set_grid({.lat = site, .lon = site, .ids = owned});
  source.add_state("taken", Level::gridcell, saved);
  source.add_state("kept", Level::gridcell, saved);
  source.start();
  source.write_restart(scratch / "site.nc");
  source.close();

  create(("finidat_interp_source: " + (scratch / "site.nc")).c_str());
  landio_add_state(io, "taken", LANDIO_GRIDCELL, per_cell(), nullptr);
  landio_set_attribute_text(io, "kept:interpinic_flag", "skip");
  ASSERT_EQ(landio_start(io, &error), LANDIO_OK) << landio_error_message(error);
  EXPECT_EQ(values[0], cells > 0 ? 42 : 1);
  bool found = true;
  ASSERT_EQ(landio_get(io, "kept", LANDIO_GRIDCELL, per_cell(), &found, &error), LANDIO_OK);
  EXPECT_FALSE(found);
}

}  // namespace
}  // namespace landio::test
