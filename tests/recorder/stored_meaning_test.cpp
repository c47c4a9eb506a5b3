#include <cmath>

#include "tests/recorder/job.hpp"

// Stored numbers are never taken for something else: on other layers, cells or units.
namespace landio::test {
namespace {

// Two cells with a profile each, on rank 1 beside an empty rank 0.
struct Soil {
  Values thickness{1, 1, 1};
  Values profile{};  // Zeros if it is empty.
  std::string name = "X";
  std::string units = "K";
  std::string axis_units = "m";
  std::string positive = "down";
  std::string per_layer{};
  double centre = 0.5;  // Where in its layer a coordinate lies.
  Values area{100, 200};
  Values landfrac{1, 0.5};
  bool gets = false;  // In place of add_state.
  bool optional = false;
};

class StoredMeaning : public testing::Test {
 protected:
  // Takes a step and saves. Returns the error of all ranks, if any.
  std::optional<Error> job(const std::string& config, const Soil& soil) {
    std::optional<Error> error;
    on_ranks(2, [&](MPI_Comm comm) {
      error = error_of([&] { run_soil(comm, config, soil); });
      MPI_Bcast(result.data(), static_cast<int>(result.size()), MPI_DOUBLE, 1, comm);
    });
    return error;
  }
  void expect_refused(const std::string& config, const Soil& soil, ErrorKind kind,
                      const Words& words) {
    const auto error = job(config, soil);
    on_root([&] { EXPECT_TRUE(is_error(error, kind, words)); });
  }
  void expect_profile(const std::string& config, const Soil& soil, const Values& expected) {
    const auto error = job(config, soil);
    on_root([&] {
      ASSERT_FALSE(error) << error->what();
      for (std::size_t k = 0; k < expected.size(); ++k)
        EXPECT_NEAR(result.at(k), expected[k], 1e-11) << k;
    });
  }
  void save(const Soil& soil, const std::string& config = "") {
    expect_profile(config, soil, soil.profile);
  }
  // A new case, which starts up from the first set.
  std::string from_first(const std::string& key = "finidat") {
    const std::string id = "b" + std::to_string(++cases);
    return "caseid: " + id + "\nrpntfil: " + id + "\n" + key + ": " +
           scratch / "case.elm.r.2000-01-01-01800.nc" + "\n";
  }
  std::string branching() { return from_first("nrevsn") + "start_type: branch\n"; }
  std::string interpolating() { return from_first("finidat_interp_source"); }

  Scratch scratch;
  Values result;  // The first cell's profile after the start.
  int cases = 0;

 private:
  void run_soil(MPI_Comm comm, const std::string& config, const Soil& soil) {
    result.assign(soil.thickness.size(), 0);
    const std::int64_t cells = rank_in(comm) == 1 ? 2 : 0;
    Values edges{0};
    Values depth;
    for (const double dz : soil.thickness) {
      depth.push_back(edges.back() + dz * soil.centre);
      edges.push_back(edges.back() + dz);
    }
    Values x(cells * depth.size());
    for (std::size_t i = 0; i < x.size() && !soil.profile.empty(); ++i)
      x[i] = soil.profile[i % depth.size()];
    const Values lat{0};
    const Values lon{0, 10};
    const std::vector<int> ids{0, 1};
    Recorder io = quiet_recorder(comm, scratch.path(), config);
    io.set_grid({.lat = lat,
                 .lon = lon,
                 .ids = Array(ids.data(), cells),
                 .area = Array(soil.area.data(), cells),
                 .landfrac = Array(soil.landfrac.data(), cells)});
    const Axis axis = io.add_axis(
        "levgrnd", depth, {.units = soil.axis_units, .positive = soil.positive, .bounds = edges});
    io.add_field("F", Level::gridcell, interleaved(x, axis),
                 {.units = soil.units, .default_on = false});
    if (!soil.gets) {
      io.add_state(soil.name, Level::gridcell, interleaved(x, axis),
                   {.units = soil.units, .optional = soil.optional});
    }
    if (!soil.per_layer.empty()) io.set_attribute(soil.name + ":per_layer", soil.per_layer);
    io.start();
    if (soil.gets) io.get(soil.name, Level::gridcell, interleaved(x, {.size = axis.size}));
    if (cells > 0) result.assign(x.begin(), x.begin() + axis.size);
    io.step(io.nstep() + 1);
    if (soil.gets) io.put(soil.name, Level::gridcell, interleaved(x, axis));
    io.write_restart();
    io.close();
  }
};

TEST_F(StoredMeaning, AContinueRunRefusesEachChangeWithBothValues) {
  constexpr ErrorKind kind = ErrorKind::config;
  for (const std::string conventions : {"landio", "elm"}) {
    const std::string id = "caseid: " + conventions + "\nrpntfil: " + conventions +
                           "\nconventions: " + conventions + "\n";
    const std::string next = id + resume;
    save({.profile = {275, 285, 295}}, id);
    expect_refused(
        next, {.thickness = {0.5, 0.5, 0.5}}, kind,
        {"coordinates of axis 'levgrnd' was [0.5, 1.5, 2.5] and is now [0.25, 0.75, 1.25]",
         "branch"});
    expect_refused(next, {.thickness = {2, 0, 2}, .centre = 0.25}, kind,
                   {"[0, 1, 2, 3]", "[0, 2, 2, 4]"});
    expect_refused(next, {.axis_units = "cm"}, kind, {"axis 'levgrnd' was m and is now cm"});
    expect_refused(next, {.positive = "up"}, kind, {"was down and is now up"});
    expect_refused(next, {.units = "degC"}, kind, {"state 'X' was K and is now degC"});
    expect_refused(next, {.area = {100, 201}}, kind, {"cell areas", "was [300, ", "now [301, "});
    expect_refused(next, {.area = {200, 100}}, kind, {"cell areas"});
    expect_refused(next, {.landfrac = {1, 1}}, kind, {"land fractions", "was [1.5, ", "now [2, "});
    expect_refused(next + "component: clm2\n", {}, kind, {"component", "was elm and is now clm2"});
    // As another compiler might round them.
    expect_profile(
        next, {.thickness = {1, 1, std::nextafter(1, 2)}, .area = {100, std::nextafter(200, 0)}},
        {275, 285, 295});
  }
}

// 270 K at the surface, and 10 K more each metre.
TEST_F(StoredMeaning, AsManyLayersAtOtherDepthsAreInterpolatedOrRefused) {
  save({.profile = {275, 285, 295}});
  for (const bool gets : {false, true}) {
    const Soil thinner{.thickness = {0.5, 0.5, 0.5}, .gets = gets};
    expect_profile(interpolating(), thinner, {275, 277.5, 282.5});
    for (const std::string& start : {from_first(), branching()}) {
      expect_refused(start, thinner, ErrorKind::config,
                     {"'X'", "[0.5, 1.5, 2.5]", "[0.25, 0.75, 1.25]", "use_init_interp"});
    }
    expect_profile(interpolating() + "conventions: elm\n", thinner, {275, 285, 295});
  }
}

TEST_F(StoredMeaning, AnAmountInEachLayerIsConserved) {
  save({.thickness = {0.5, 0.5}, .profile = {100, 200}, .units = "kg/m2"});
  Soil water{.thickness = Values(8, 0.125), .units = "kg/m2", .per_layer = "amount"};
  expect_profile(interpolating(), water, {25, 25, 25, 25, 50, 50, 50, 50});
  water.thickness = {0.25, 0.5, 0.5, 1};
  expect_profile(interpolating(), water, {50, 150, 100, 0});
  water.thickness = {0.75, 0.25};
  water.gets = true;
  expect_profile(interpolating(), water, {200, 100});
  water.thickness = {0.25, 0.25, 0.25};
  expect_refused(interpolating(), water, ErrorKind::bad_file,
                 {"'X'", "conserved", "reach from 0 to 1"});
}

TEST_F(StoredMeaning, WhatMayBeAnAmountNeedsAMark) {
  save({.thickness = {0.5, 0.5}, .profile = {100, 200}, .units = ""});
  const Values quarters(4, 0.25);
  const Values blended{100, 125, 175, 200};
  for (const char* units : {"kg/m2", "gC m-2", "mm", "1", ""}) {
    expect_refused(interpolating(), {.thickness = quarters, .units = units}, ErrorKind::bad_file,
                   {"'X'", "X:per_layer"});
  }
  expect_profile(interpolating(), {.thickness = quarters, .units = "gC/m^3"}, blended);
  expect_profile(interpolating(), {.thickness = quarters, .units = "mm", .per_layer = "value"},
                 blended);
  expect_profile(interpolating() + "conventions: elm\n", {.thickness = quarters, .units = "mm"},
                 blended);
  expect_refused(interpolating(), {.per_layer = "sum"}, ErrorKind::usage, {"amount or value"});
}

TEST_F(StoredMeaning, TheSourcesMarkServesAHostThatGivesNone) {
  save({.thickness = {1}, .profile = {300}, .units = "mm", .per_layer = "amount"});
  expect_profile(interpolating(), {.thickness = {0.25, 0.75}, .units = "mm"}, {75, 225});
}

TEST_F(StoredMeaning, AStartFromNoneOfTheHostsStateIsRefused) {
  save({});
  for (const Soil& other :
       {Soil{.name = "Y"}, Soil{.name = "Y", .gets = true}, Soil{.name = "Y", .optional = true}}) {
    for (const std::string& start : {from_first(), branching(), interpolating()})
      expect_refused(start, other, ErrorKind::config, {"none of this model's state", "Y"});
  }
}

TEST_F(StoredMeaning, TwoMembersCannotShareAnInterpolatedFile) {
  save({.profile = {275, 285, 295}});
  const std::string both = interpolating() + "finidat_interp_dest: " + scratch / "start.nc" + "\n";
  // Both have passed their start before either writes. Each is a job of its own.
  on_ranks(2, [&](MPI_Comm comm) {
    Recorder io = quiet_recorder(MPI_COMM_SELF, scratch.path(),
                                 both + "inst_suffix: _" + std::to_string(rank_in(comm)) + "\n");
    set_row(io, 1, {0});
    Values x(3);
    Values member{static_cast<double>(rank_in(comm))};
    io.add_state("X", Level::gridcell, layered(x, io.add_axis("levgrnd", 3)));
    io.add_state("member", Level::gridcell, member);
    io.start();
    MPI_Barrier(comm);
    const auto error = error_of([&] { io.step(1); });
    int refused = error ? 1 : 0;
    MPI_Allreduce(MPI_IN_PLACE, &refused, 1, MPI_INT, MPI_SUM, comm);
    EXPECT_EQ(refused, 1);
    if (error) {
      EXPECT_TRUE(is_error(error, ErrorKind::config, {"start.nc", "another member"}));
    } else {
      EXPECT_EQ(NetcdfFile(scratch / "start.nc").values("member"), member);
    }
    EXPECT_EQ(names_in(scratch.path(), "start.nc"), Words{"start.nc"});
  });
}

TEST_F(StoredMeaning, TotalsRefuseAreasThatCannotBeTrue) {
  const std::string totals = "hist_fincl1: [F]\nhist_reduce: total\n";
  const double square_radian = 6371.22 * 6371.22;
  expect_refused(totals, {.area = {4e8, 4e8}}, ErrorKind::config, {"1.6 times the Earth's"});
  expect_refused(totals, {.area = Values(2, square_radian)}, ErrorKind::config, {"placeholder"});
  expect_refused(totals, {.area = {100, missing}}, ErrorKind::config, {"1 of the cell areas"});
  save({.area = {2.55e8, 2.55e8}}, totals);
}

}  // namespace
}  // namespace landio::test
