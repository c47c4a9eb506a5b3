#include "tests/recorder/job.hpp"

// Restart files whose variables were packed, as by ncpdq.
namespace landio::test {
namespace {

constexpr double stored_fill = -32767;

void write_packed(const std::string& path, int mode) {
  int file = 0;
  int cells = 0;
  nc_check(nc_create(path.c_str(), mode, &file), path);
  nc_check(nc_def_dim(file, "gridcell", 3, &cells));
  const auto add = [&](const char* name, nc_type type, double scale, double offset,
                       const Values& stored) {
    int id = 0;
    nc_check(nc_def_var(file, name, type, stored.size() > 1 ? 1 : 0, &cells, &id));
    if (scale != 1) nc_check(nc_put_att_double(file, id, "scale_factor", NC_DOUBLE, 1, &scale));
    if (offset != 0) nc_check(nc_put_att_double(file, id, "add_offset", NC_FLOAT, 1, &offset));
    if (type == NC_BYTE) {
      nc_check(nc_put_att_text(file, id, "_Unsigned", 4, "true"));
    } else {
      nc_check(nc_put_att_double(file, id, "_FillValue", type, 1, &stored_fill));
    }
    nc_check(nc_enddef(file));
    nc_check(nc_put_var_double(file, id, stored.data()));
    nc_check(nc_redef(file));
  };
  add("grid1d_lon", NC_SHORT, 0.003, 0, {0, 333, 667});
  add("SOILC", NC_SHORT, 10, 0, {500, stored_fill, -2});
  add("TSOI", NC_FLOAT, 1, 273, {0.5, -1, stored_fill});
  add("COVER", NC_BYTE, 0.5, 1, {0, 100, -56});
  add("CO2", NC_INT, 0.25, 400, {10});
  nc_check(nc_close(file));
}

// Rank 1 owns all three cells.
std::vector<std::int64_t> cells_of(MPI_Comm comm) {
  return rank_in(comm) == 1 ? std::vector<std::int64_t>{0, 1, 2} : std::vector<std::int64_t>{};
}

class PackedRestart : public testing::TestWithParam<int> {
 protected:
  PackedRestart() {
    on_root([&] { write_packed(scratch / "packed.nc", GetParam()); });
  }

  Recorder recorder(MPI_Comm comm) {
    Recorder io = quiet_recorder(comm, scratch.path(), "finidat: " + scratch / "packed.nc" + "\n");
    set_row(io, 3, cells_of(comm));
    return io;
  }

  Scratch scratch;
};

TEST_P(PackedRestart, IsUnpackedByStateGetAndReadingAhead) {
  for (const std::string way : {"state", "get", "ahead"}) {
    on_ranks(2, [&](MPI_Comm comm) {
      Values carbon(cells_of(comm).size());
      Values cover(carbon.size());
      std::vector<float> heat(carbon.size());
      Values co2(1);
      Recorder io = recorder(comm);
      const auto read = [&](const char* name, Level level, const Array& values) {
        if (way == "state") return io.add_state(name, level, values);
        EXPECT_TRUE(io.get(name, level, values));
      };
      if (way == "get") io.start();
      if (way == "ahead") io.open_restart();
      read("SOILC", Level::gridcell, carbon);
      read("TSOI", Level::gridcell, heat);
      read("COVER", Level::gridcell, cover);
      read("CO2", Level::global, co2);
      if (way != "get") io.start();
      EXPECT_EQ(co2[0], 402.5) << way;
      if (carbon.empty()) return;
      EXPECT_EQ(carbon, (Values{5000, 1e36, -20})) << way;
      EXPECT_EQ(heat, (std::vector<float>{273.5, 272, 1e36F})) << way;
      EXPECT_EQ(cover, (Values{1, 51, 101})) << way;
    });
  }
}

TEST_P(PackedRestart, IsRefusedForAnArrayOfIntegers) {
  on_ranks(2, [&](MPI_Comm comm) {
    std::vector<int> cover(cells_of(comm).size());
    Recorder io = recorder(comm);
    io.add_state("COVER", Level::gridcell, cover);
    EXPECT_TRUE(throws([&] { io.start(); }, ErrorKind::bad_file, {"COVER", "packed"}));
  });
}

INSTANTIATE_TEST_SUITE_P(Formats, PackedRestart,
                         testing::Values(NC_CLOBBER, NC_64BIT_DATA, NC_NETCDF4));

TEST(OwnRestart, GivesStateBackAsSavedWhateverTheHostCallsItsScale) {
  const Scratch scratch;
  on_ranks(2, [&](MPI_Comm comm) {
    for (const bool continues : {false, true}) {
      Values carbon(cells_of(comm).size(), continues ? 0 : 500);
      Recorder io = quiet_recorder(comm, scratch.path(), continues ? resume : "");
      set_row(io, 3, cells_of(comm));
      io.add_state("SOILC", Level::gridcell, carbon);
      io.set_attribute("SOILC:scale_factor", 10.0);
      io.start();
      EXPECT_EQ(carbon, Values(carbon.size(), 500));
      io.step(io.nstep() + 1);
      io.write_restart();
    }
  });
}

}  // namespace
}  // namespace landio::test
