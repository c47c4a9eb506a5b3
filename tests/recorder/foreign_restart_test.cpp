#include <map>

#include "tests/recorder/job.hpp"

// Restart files in ELM's layout that landio did not write: no checksums, any NetCDF format.
namespace landio::test {
namespace {

class ElmRestart {
 public:
  // The state of step 6, as at noon of 2 January 2000.
  ElmRestart(const Model& model, const std::string& path, int mode) {
    nc_check(nc_create(path.c_str(), mode, &file_), path);
    deflate_ = (mode & NC_NETCDF4) != 0;
    for (const Level level : subgrid_levels) add_dimension(name_of(level), model.size(level));
    add_dimension("lev3", 3);
    const std::map<std::string, double> clock{
        {"type", 1},    {"step_sec", 21600},   {"start_ymd", 20000101}, {"start_tod", 0},
        {"ref_tod", 0}, {"ref_ymd", 20000101}, {"curr_ymd", 20000102},  {"curr_tod", 43200}};
    for (const auto& [name, value] : clock) add("timemgr_rst_" + name, NC_INT, {}, {value});
    add_cells(model);
    for (const auto& state : model.states) add_state(model, state);
    nc_check(nc_enddef(file_));
    for (const auto& [id, values] : data_) nc_check(nc_put_var_double(file_, id, values.data()));
    nc_check(nc_close(file_));
  }

 private:
  void add_dimension(std::string_view name, int length) {
    const std::string key(name);
    nc_check(nc_def_dim(file_, key.c_str(), length, &dimensions_[key]));
  }

  void add(const std::string& name, nc_type type, const Words& dimensions, const Values& values) {
    std::vector<int> ids;
    for (const auto& dimension : dimensions) ids.push_back(dimensions_.at(dimension));
    int id = 0;
    nc_check(nc_def_var(file_, name.c_str(), type, static_cast<int>(ids.size()), ids.data(), &id));
    if (deflate_ && !ids.empty()) nc_check(nc_def_var_deflate(file_, id, 1, 1, 1));
    data_[id] = values;
  }

  void add_cells(const Model& model) {
    std::map<std::string, Values> cells;
    for (int cell = 0; cell < model.shape.cells; ++cell) {
      cells["lon"].push_back(model.cell_lon(cell));
      cells["lat"].push_back(model.cell_lat(cell));
      const int id = static_cast<int>(model.ids[cell]);
      const int row = id / model.shape.columns;
      cells["ixy"].push_back(id % model.shape.columns + 1);
      cells["jxy"].push_back(row + 1);
    }
    for (const auto& [name, values] : cells) {
      add("grid1d_" + name, name.ends_with("xy") ? NC_INT : NC_DOUBLE, {"gridcell"}, values);
    }
  }

  // ELM has only doubles and ints, so the model's float state is widened. Interleaved state
  // is stored as ELM's accumulators are, with the level first.
  void add_state(const Model& model, const Quantity& state) {
    const bool whole = state.type == Type::int32;
    Values values;
    for (int i = 0; i < model.size(state.level) * state.planes(); ++i) {
      const int points = model.size(state.level);
      const double value = state.storage == Storage::interleaved
                               ? model.value(state, i % points, i / points, 6)
                               : model.value(state, i / state.planes(), i % state.planes(), 6);
      values.push_back(whole && value == missing ? missing_int : value);
    }
    Words dimensions{std::string(name_of(state.level))};
    if (state.layers > 0) dimensions.push_back(state.axis());
    if (state.storage == Storage::interleaved) std::swap(dimensions[0], dimensions[1]);
    add(state.name, whole ? NC_INT : NC_DOUBLE, dimensions, values);
  }

  int file_ = 0;
  bool deflate_ = false;
  std::map<std::string, int> dimensions_;
  std::map<int, Values> data_;
};

class ForeignRestart : public testing::TestWithParam<int> {
 protected:
  ForeignRestart() {
    model.states.push_back({"T10_VALUE", Level::pft, Type::float64, 3, Storage::interleaved});
    on_root([&] { const ElmRestart written(model, path, GetParam()); });
  }

  Scratch scratch;
  Model model = typical_model();
  std::string path = scratch / "elm.r.nc";
};

TEST_P(ForeignRestart, ServesAsFinidat) {
  run(model, {.folder = scratch.path(),
              .config = "finidat: " + path + "\n",
              .ranks = 3,
              .layout = Layout::root_empty,
              .started = [](Recorder& io, Host& host) {
                EXPECT_EQ(io.nstep(), 0);
                EXPECT_TRUE(host.has_state_of(6));
              }});
}

TEST_P(ForeignRestart, ServesAsNrevsn) {
  run(model, {.folder = scratch.path(),
              .config = "hist_nhtfrq: 4\nstart_type: branch\nnrevsn: " + path + "\n",
              .until = 8});
  on_root([&] {
    expect_gridded_record(NetcdfFile(only_file(scratch.path(), ".h0.")), model, 0, {7, 8});
  });
}

TEST_P(ForeignRestart, IsRefusedOnAnotherGridOrCutShort) {
  const Job job{.folder = scratch.path(), .config = "finidat: " + path + "\n"};
  Model moved = model;
  for (double& latitude : moved.lat) latitude += 5;
  EXPECT_TRUE(is_refused(moved, job, ErrorKind::bad_file, {path}));
  on_root([&] {
    const std::string bytes = contents_of(path);
    write_file(path, bytes.substr(0, bytes.size() - 16));
  });
  EXPECT_TRUE(is_refused(model, job, ErrorKind::bad_file, {path}));
}

INSTANTIATE_TEST_SUITE_P(Formats, ForeignRestart,
                         testing::Values(NC_CLOBBER, NC_64BIT_OFFSET, NC_64BIT_DATA, NC_NETCDF4,
                                         NC_NETCDF4 | NC_CLASSIC_MODEL));

}  // namespace
}  // namespace landio::test
