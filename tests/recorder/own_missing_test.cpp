#include <cmath>

#include "tests/recorder/job.hpp"

namespace landio::test {
namespace {

// One cell on rank 1. The first of its two columns is missing at step 1, and both are at step 2.
TEST(OwnMissing, TheHostsAndAFieldsOwnAreLeftOutOfMeans) {
  const Scratch scratch;
  on_ranks(2, [&](MPI_Comm comm) {
    const std::size_t cells = rank_in(comm);
    const std::vector<int> parent(2 * cells);
    const Values weight(2 * cells, 0.5);
    const auto columns = [&]<class T>(T first, T second) {
      return cells > 0 ? std::vector<T>{first, second} : std::vector<T>();
    };
    auto doubles = columns(-9999.0, 280.0);
    auto floats = columns(-1e20F, -9999.0F);
    auto with_nan = columns(std::nan(""), 3.0);
    auto integers = columns(-1, 7);
    const auto constant = doubles;
    Recorder io = quiet_recorder(comm, scratch.path(),
                                 "hist_nhtfrq: [2, 2]\nhist_dov2xy(2): false\nhist_fincl2: [D]\n");
    set_row(io, 1, std::vector<std::int64_t>(cells));
    io.add_level(Level::column, {.parent = parent, .weight = weight});
    io.add_field("D", Level::column, doubles);
    io.set_missing_value(-9999);
    io.add_field("F", Level::column, floats, {.missing_value = -1e20});
    io.add_field("N", Level::column, with_nan, {.missing_value = std::nan("")});
    io.add_field("I", Level::column, integers, {.missing_value = -1});
    io.add_constant("C", Level::column, constant);
    io.start();
    io.step(1);
    if (cells > 0) {
      doubles[1] = missing;
      floats[1] = floats[0];
      with_nan[1] = with_nan[0];
      integers[1] = integers[0];
    }
    io.step(2);
    io.close();
  });
  on_root([&] {
    const NetcdfFile file(only_file(scratch.path(), ".h0."));
    for (const auto& [name, mean] :
         {std::pair("D", 280), {"F", -9999}, {"N", 3}, {"I", 7}, {"C", 280}})
      EXPECT_EQ(file.values(name), Values{static_cast<double>(mean)}) << name;
    EXPECT_EQ(NetcdfFile(only_file(scratch.path(), ".h1.")).values("D"), (Values{1e36F, 280}));
  });
}

TEST(OwnMissing, IsNotBlendedIntoOtherLayers) {
  const Scratch scratch;
  const auto start = [&](const std::string& config, const Values& depth, Values profile) {
    on_ranks(1, [&](MPI_Comm comm) {
      Recorder io = quiet_recorder(comm, scratch.path(), config);
      set_row(io, 2, {0, 1});
      io.set_missing_value(-9999);
      io.add_state("T", Level::gridcell, interleaved(profile, io.add_axis("lev", depth)),
                   {.units = "K"});
      io.start();
      if (config.empty()) io.write_restart(scratch / "first.nc");
    });
    return profile;
  };
  start("", {1, 2, 3}, {270, -9999, 290, -9999, -9999, -9999});
  const Values found =
      start("finidat_interp_source: " + scratch / "first.nc" + "\n", {1.5, 2.5}, Values(4));
  on_root([&] { EXPECT_EQ(found, (Values{275, 285, -9999, -9999})); });
}

}  // namespace
}  // namespace landio::test
