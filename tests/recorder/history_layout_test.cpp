#include <algorithm>

#include "tests/recorder/job.hpp"

// Names, dimensions, attributes and fill values, which users' scripts rely on.
namespace landio::test {
namespace {

class HistoryLayout : public testing::Test {
 protected:
  [[nodiscard]] NetcdfFile tape(int number) const {
    return NetcdfFile(only_file(scratch.path(), ".h" + std::to_string(number - 1) + "."));
  }

  // The model's fields that the tape holds, in the file's order.
  [[nodiscard]] Words fields_on(int number) const {
    const NetcdfFile file = tape(number);
    Words names = file.variables();
    std::erase_if(names, [&](const auto& name) { return !file.has(name, "cell_methods"); });
    return names;
  }

  Scratch scratch;
  Model model = typical_model();
};

TEST_F(HistoryLayout, AGriddedFileIsElms) {
  const Outcome outcome = run(model, {.folder = scratch.path(),
                                      .config = "caseid: my case\nhist_nhtfrq: -24\n",
                                      .layout = Layout::shuffled,
                                      .until = 4});
  on_root([&] {
    const std::string path = scratch / "my case.elm.h0.2000-01-02-00000.nc";
    EXPECT_EQ(outcome.files, Words{path});
    EXPECT_EQ(names_in(scratch.path()).size(), 1U);
    EXPECT_EQ(outcome.warnings, "");
    const NetcdfFile file(path);
    EXPECT_EQ(file.format(), NC_FORMAT_CDF5);
    EXPECT_EQ(file.dimensions("GPP"), (Words{"time", "lat", "lon"}));
    EXPECT_EQ(file.dimensions("TSOI"), (Words{"time", "lev2", "lat", "lon"}));
    EXPECT_EQ(file.type("GPP"), NC_FLOAT);
    EXPECT_EQ(file.values("lat"), model.lat);
    EXPECT_EQ(file.values("lon"), model.lon);
    EXPECT_EQ(file.text("lon", "units"), "degrees_east");
    EXPECT_EQ(file.text("area", "units"), "km^2");
    EXPECT_EQ(file.values("area").at(model.ids[3]), Model::area(3));
    EXPECT_EQ(file.text("GPP", "units"), "K");
    EXPECT_EQ(file.text("GPP", "long_name"), "the field GPP");
    EXPECT_FALSE(file.has("GPP", "standard_name"));
    EXPECT_EQ(file.text("GPP", "cell_methods"), "area: mean where land time: mean");
    EXPECT_EQ(file.text("RAIN", "cell_methods"), "area: mean where land time: maximum");
    EXPECT_EQ(file.text("SNO_T", "cell_methods"), "area: mean where land time: minimum");
    EXPECT_EQ(file.text("TG", "cell_methods"),
              "area: mean where land (on landunits nonurb) time: point");
    EXPECT_EQ(file.text("", "case"), "my case");
    EXPECT_TRUE(mentions(file.text("", "Conventions"), {"CF-1."}));
    // SOURCE_DATE_EPOCH is 10^9.
    EXPECT_EQ(file.strings("date_written"), Words{"09/09/01"});
    EXPECT_EQ(file.strings("time_written"), Words{"01:46:40"});
  });
}

TEST_F(HistoryLayout, AnUnstructuredGridSpansTheOceanToo) {
  model = typical_model({.unstructured = true});
  run(model, {.folder = scratch.path(), .config = "hist_nhtfrq: 1\n", .ranks = 3, .until = 1});
  on_root([&] {
    const NetcdfFile file = tape(1);
    EXPECT_EQ(file.dimensions("TSOI"), (Words{"time", "lev2", "lndgrid"}));
    EXPECT_EQ(file.length("lndgrid"), 12U);
    for (int cell = 0; cell < model.shape.cells; ++cell) {
      EXPECT_EQ(file.values("lat").at(model.ids[cell]), model.cell_lat(cell));
      EXPECT_EQ(file.values("lon").at(model.ids[cell]), model.cell_lon(cell));
    }
  });
}

TEST_F(HistoryLayout, OceanAndMaskedCellsHoldTheFillValueOfEachType) {
  model.fields = {{"D", Level::landunit, Type::float64},
                  {"F", Level::landunit, Type::float32},
                  {"N", Level::landunit, Type::int32}};
  for (auto& field : model.fields) field.mask = "veg";
  run(model, {.folder = scratch.path(),
              .config = "hist_nhtfrq: [1, 1]\nhist_ndens: [1, 2]\n" + all_fields_on(2, model),
              .until = 1});
  on_root([&] {
    for (const int number : {1, 2}) {
      const NetcdfFile file = tape(number);
      const double fill = number == 1 ? 1e36 : 1e36F;
      for (const char* name : {"D", "F", "N", "area", "landmask"}) {
        EXPECT_EQ(file.type(name, "_FillValue"), file.type(name)) << name;
        EXPECT_EQ(file.text(name, "missing_value"), file.text(name, "_FillValue")) << name;
      }
      EXPECT_EQ(file.type("D"), number == 1 ? NC_DOUBLE : NC_FLOAT);
      EXPECT_EQ(file.number("D", "_FillValue"), fill);
      expect_gridded_record(file, model, 0, {1, 1});
      const Values masked = file.values("D");
      EXPECT_GT(std::count(masked.begin(), masked.end(), fill), 12 - 7);
      Values landmask(12, -9999);
      for (const auto id : model.ids) landmask[id] = 1;
      EXPECT_EQ(file.type("landmask"), NC_INT);
      EXPECT_EQ(file.values("landmask"), landmask);
    }
  });
}

TEST_F(HistoryLayout, AVectorFileDescribesTheSubgridAtItsFirstRecord) {
  run(model, {.folder = scratch.path(),
              .config = "hist_nhtfrq: 4\nhist_mfilt: 2\nhist_dov2xy: false\n",
              .ranks = 3,
              .layout = Layout::shuffled,
              .until = 8});
  on_root([&] {
    const NetcdfFile file = tape(1);
    EXPECT_EQ(file.dimensions("TSOI"), (Words{"time", "lev2", "column"}));
    EXPECT_EQ(file.dimensions("RAIN"), (Words{"time", "gridcell"}));
    const auto expect = [&](const std::string& name, Level level, const auto& value_of) {
      Values expected;
      for (int p = 0; p < model.size(level); ++p) expected.push_back(value_of(p));
      EXPECT_EQ(file.values(name), expected) << name;
    };
    const Words prefixes{"grid1d_", "topo1d_", "land1d_", "cols1d_", "pfts1d_"};
    for (const Level level : subgrid_levels) {
      const std::string& prefix = prefixes[static_cast<int>(level)];
      const auto cell = [&](int p) { return model.points[level][p].cell; };
      expect(prefix + "lon", level, [&](int p) { return model.cell_lon(cell(p)); });
      expect(prefix + "lat", level, [&](int p) { return model.cell_lat(cell(p)); });
      expect(prefix + "ixy", level, [&](int p) { return model.ids[cell(p)] % 4 + 1; });
      expect(prefix + "jxy", level, [&](int p) { return model.ids[cell(p)] / 4 + 1; });
      if (level == Level::gridcell) continue;
      expect(prefix + "wtgcell", level, [&](int p) {
        return model.active(level, p, 4) ? model.weight_in(Level::gridcell, level, p, 4) : 0;
      });
      if (level == Level::topounit) continue;
      expect(prefix + "active", level, [&](int p) { return model.active(level, p, 4); });
    }
    const Level pft = Level::pft;
    expect("pfts1d_wtcol", pft,
           [&](int p) { return model.active(pft, p, 4) ? model.weight(pft, p, 4) : 0; });
    expect("pfts1d_itype_veg", pft, [&](int p) { return model.points[pft][p].type; });
    expect("pfts1d_itype_lunit", pft, [&](int p) {
      return model.points[Level::landunit][model.ancestor(pft, p, Level::landunit)].type;
    });
  });
}

TEST_F(HistoryLayout, EveryFileHasTheHostsAxesConstantsAndAttributes) {
  const Values depth{0.25, 1.5};
  Values topo;
  const auto describe = [&](Recorder& io, Host& host) {
    for (const int cell : host.points(Level::gridcell)) topo.push_back(10 * cell);
    for (const int cell : host.points(Level::gridcell)) topo.push_back(-cell);
    const Axis soil = io.add_axis("levgrnd", depth, {.units = "m"});
    io.add_constant("ZSOI", Level::gridcell, layered(topo, soil), {.units = "m"});
    io.set_attribute("title", "50% \"wet\" {x} é");
    io.set_attribute("ltype_crop", 2);
    io.set_attribute("co2", 284.7);
  };
  run(model, {.folder = scratch.path(),
              .config = "hist_nhtfrq: 1\nhist_ndens: 1\n",
              .until = 2,
              .described = describe});
  on_root([&] {
    const NetcdfFile file(only_file(scratch.path(), "43200"));
    EXPECT_EQ(file.values("levgrnd"), depth);
    EXPECT_EQ(file.text("levgrnd", "units"), "m");
    EXPECT_EQ(file.dimensions("ZSOI"), (Words{"levgrnd", "lat", "lon"}));
    EXPECT_EQ(file.values("ZSOI"),
              on_grid(model, {0, 10, 20, 30, 40, 50, 60, 0, -1, -2, -3, -4, -5, -6}));
    EXPECT_EQ(file.text("", "title"), "50% \"wet\" {x} é");
    EXPECT_EQ(file.type("", "ltype_crop"), NC_INT);
    EXPECT_EQ(file.number("", "co2"), 284.7);
  });
}

TEST_F(HistoryLayout, FieldsAreChosenAndSortedByElmsRules) {
  Values extra;
  run(model, {.folder = scratch.path(),
              .config = "hist_nhtfrq: 1\nhist_fexcl1: [GPP, TG]\nhist_fincl1: [TG]\n"
                        "hist_nhtfrq(12): 1\nhist_avgflag_pertape(12): X\n"
                        "hist_fincl12: [a_off, 'TSOI:M', GPP]\n",
              .until = 1,
              .described = [&](Recorder& io, Host& host) {
                extra.resize(host.points(Level::gridcell).size());
                io.add_field("a_off", Level::gridcell, extra, {.default_on = false});
              }});
  on_root([&] {
    EXPECT_EQ(fields_on(1), (Words{"RAIN", "SNO_T", "TG", "TSOI"}));
    EXPECT_EQ(fields_on(12), (Words{"GPP", "TSOI", "a_off"}));
    EXPECT_EQ(tape(12).text("GPP", "cell_methods"), "area: mean where land time: maximum");
    EXPECT_EQ(tape(12).text("TSOI", "cell_methods"), "area: mean where land time: minimum");
    EXPECT_EQ(names_in(scratch.path()).size(), 2U);
  });
}

}  // namespace
}  // namespace landio::test
