#include "tests/recorder/job.hpp"

// Restarts that are written and read variable by variable, as ELM does.
namespace landio::test {
namespace {

// Four cells on two of three ranks. The variables are large enough to need several portions.
class Streaming : public testing::Test {
 protected:
  static constexpr int variables = 6;
  static constexpr int layers = 70000;

  void with_recorder(const std::string& config, const std::function<void(Recorder&)>& action) {
    on_ranks(3, [&](MPI_Comm comm) {
      const int rank = rank_in(comm);
      is_last_rank = rank == 2;
      ids = rank == 0 ? std::vector<std::int64_t>{} : std::vector<std::int64_t>{rank + 1, rank - 1};
      Recorder io = quiet_recorder(comm, scratch.path(), config);
      set_row(io, 4, ids);
      const std::vector<int> slots(ids.size(), 2);
      io.add_items("slot", Level::gridcell, slots);
      action(io);
    });
  }

  [[nodiscard]] Values values(int variable, int per_cell = layers) const {
    Values all;
    for (const auto id : ids) {
      for (int k = 0; k < per_cell; ++k) all.push_back(1e4 * variable + 1e3 * double(id) + k);
    }
    return all;
  }

  static std::string name(int variable) { return "V" + std::to_string(variable); }

  void put_all(Recorder& io, bool shape_only, int count = variables) const {
    const Axis axis = io.add_axis("late", layers);
    for (int v = 0; v < count; ++v) {
      const Values own = values(shape_only ? -1 : v);
      io.put(name(v), Level::gridcell, interleaved(own, axis),
             {.shape_only = shape_only, .points_last = v == 1});
    }
    const Values heights = values(0, 2);
    io.put_items("height", "slot", heights, {.shape_only = shape_only});
  }

  void step_and_begin(Recorder& io) const {
    io.step(io.nstep() + 1);
    put_all(io, true);
    io.begin_restart();
  }

  void save() {
    with_recorder("", [&](Recorder& io) {
      io.start();
      io.set_attribute("V0:_FillValue", -1.0);
      io.set_attribute("origin", "test");
      step_and_begin(io);
      put_all(io, false);
      io.write_restart();
    });
  }

  Scratch scratch;
  std::vector<std::int64_t> ids;
  bool is_last_rank = false;
};

TEST_F(Streaming, EachVariableHasItsLayoutAndIsReadBeforeStartInAnyOrder) {
  save();
  on_root([&] {
    const NetcdfFile file(only_file(scratch.path(), ".r."));
    EXPECT_EQ(file.value_at("V5", {3, 7}), 53007);
    EXPECT_EQ(file.dimensions("V1"), (Words{"late", "gridcell"}));
    EXPECT_EQ(file.value_at("V1", {7, 2}), 12007);
    EXPECT_EQ(file.values("height"), (Values{0, 1, 1000, 1001, 2000, 2001, 3000, 3001}));
    EXPECT_FALSE(file.has("slot_count"));
    EXPECT_EQ(file.number("V0", "_FillValue"), -1);
  });
  with_recorder(resume, [&](Recorder& io) {
    io.open_restart();
    EXPECT_EQ(io.restart_shape("V1"), (std::vector<std::int64_t>{layers, 4}));
    EXPECT_EQ(io.restart_shape("late"), std::vector<std::int64_t>{layers});
    EXPECT_EQ(io.restart_shape("absent"), std::nullopt);
    EXPECT_EQ(io.restart_attribute("origin"), "test");
    Values got(ids.size() * layers);
    for (const int v : {4, 0, 1, 5, 0}) {
      EXPECT_TRUE(io.get(name(v), Level::gridcell, interleaved(got, {.size = layers})));
      EXPECT_EQ(got, values(v));
    }
    EXPECT_FALSE(io.get("absent", Level::gridcell, interleaved(got, {.size = layers})));
    got.resize(ids.size() * 2);
    EXPECT_TRUE(io.get_items("height", "slot", got));
    EXPECT_EQ(got, values(0, 2));
    io.start();
    EXPECT_EQ(io.nstep(), 1);
  });
  // One rank's wrong array, in a get that does not communicate.
  with_recorder(resume, [&](Recorder& io) {
    io.open_restart();
    Values got(ids.size() * layers);
    Values wrong((ids.size() + (is_last_rank ? 1 : 0)) * layers);
    const auto read = [&] {
      io.get("V0", Level::gridcell, interleaved(got, {.size = layers}));
      io.get("V0", Level::gridcell, interleaved(wrong, {.size = layers}));
      io.start();
    };
    EXPECT_TRUE(throws(read, ErrorKind::usage, {"V0"}));
  });
}

TEST_F(Streaming, AnUnfinishedRestartLeavesTheLastOneAndNoLitter) {
  save();
  const Words before = names_in(scratch.path());
  with_recorder(resume, [&](Recorder& io) {
    io.start();
    step_and_begin(io);
    put_all(io, false, variables - 1);
    EXPECT_TRUE(throws([&] { io.write_restart(); }, ErrorKind::usage, {"V5"}));

    step_and_begin(io);
    io.put("unannounced", Level::gridcell, ids);
    put_all(io, false);
    EXPECT_TRUE(throws([&] { io.write_restart(); }, ErrorKind::usage, {"unannounced"}));

    step_and_begin(io);
    EXPECT_TRUE(throws([&] { io.step(io.nstep() + 1); }, ErrorKind::usage, {"begin_restart"}));
  });
  on_root([&] { EXPECT_EQ(names_in(scratch.path()), before); });
}

}  // namespace
}  // namespace landio::test
