#include <array>
#include <bit>
#include <limits>
#include <numeric>

#include "tests/recorder/job.hpp"

// What a real host needs beyond plain borrowed arrays.
namespace landio::test {
namespace {

class HostState : public testing::Test {
 protected:
  // Takes one step and writes a restart. `before_step` is the place to put.
  void save(const Hook& described, const Hook& before_step = {}) const {
    run(model, {.folder = scratch.path(),
                .ranks = 3,
                .layout = Layout::root_empty,
                .until = 1,
                .restarts = {1},
                .described = described,
                .before_step = before_step});
  }

  [[nodiscard]] Job continuing(const Hook& described, const Hook& started) const {
    return {.folder = scratch.path(), .config = resume, .described = described, .started = started};
  }

  [[nodiscard]] std::string restart() const { return scratch / "case.elm.r.2000-01-01-21600.nc"; }

  // 100 * point + position, as [point][position].
  static Values numbered(const Host& host, Level level, int positions = 1) {
    Values values;
    for (const int point : host.points(level)) {
      for (int position = 0; position < positions; ++position) {
        values.push_back(100 * point + position);
      }
    }
    return values;
  }

  Scratch scratch;
  Model model;
};

TEST_F(HostState, EveryTypeLevelAndStorageComesBack) {
  for (const Level level : subgrid_levels) {
    for (const Type type : {Type::float64, Type::float32, Type::int32, Type::int64}) {
      const int n = static_cast<int>(model.states.size());
      model.states.push_back(
          {"S" + std::to_string(n), level, type, n % 3 * 2, static_cast<Storage>((n + n / 4) % 4)});
    }
  }
  save({});
  for (auto& state : model.states) state.storage = Storage::padded;
  run(model, continuing({}, [](Recorder&, Host& host) { EXPECT_TRUE(host.has_state_of(1)); }));
}

TEST_F(HostState, GlobalStateAndLogicalsKeepEveryBit) {
  const std::array<double, 3> odd{-0.0, std::numeric_limits<double>::signaling_NaN(), 5e-324};
  std::array<double, 3> reals = odd;
  std::int64_t large = (1LL << 62) + 1;
  bool flag = true;
  std::vector<std::int32_t> fortran_flags;
  const auto describe = [&](Recorder& io, Host& host) {
    fortran_flags.assign(host.points(Level::pft).size(), flag ? -1 : 0);
    io.add_state("reals", Level::global, layered(reals, io.add_axis("three", 3)));
    io.add_state("large", Level::global, scalar(large));
    io.add_state("flag", Level::global, scalar(flag));
    io.add_state("alive", Level::pft,
                 Array(fortran_flags.data(), Type::logical32, std::ssize(fortran_flags), 4));
  };
  save(describe);
  on_root([&] {
    const NetcdfFile file(restart());
    EXPECT_EQ(file.dimensions("large"), Words{});
    EXPECT_EQ(file.type("flag"), NC_INT);
    EXPECT_EQ(file.values("alive"), Values(model.size(Level::pft), 1));
  });
  reals = {};
  large = 0;
  flag = false;
  run(model, continuing(describe, [&](Recorder&, Host&) {
        using Bits = std::array<std::uint64_t, 3>;
        EXPECT_EQ(std::bit_cast<Bits>(reals), std::bit_cast<Bits>(odd));
        EXPECT_EQ(large, (1LL << 62) + 1);
        EXPECT_TRUE(flag);
        for (const auto alive : fortran_flags) EXPECT_NE(alive, 0);
      }));
}

TEST_F(HostState, GlobalStateThatDiffersAmongRanksIsAnError) {
  int rank = 0;
  const Outcome outcome = try_run(model, {.folder = scratch.path(),
                                          .until = 1,
                                          .restarts = {1},
                                          .described = [&](Recorder& io, Host& host) {
                                            rank = host.rank();
                                            io.add_state("mine", Level::global, scalar(rank));
                                          }});
  on_root([&] {
    EXPECT_TRUE(is_error(outcome.error, ErrorKind::usage, {"mine"}));
    EXPECT_EQ(names_in(scratch.path()), Words{});
  });
}

TEST_F(HostState, TwoAxesKeepTheirOrderWhateverTheMemorysIs) {
  Values values;
  save([&](Recorder& io, Host& host) {
    values = numbered(host, Level::column, 6);
    const Axis pool = io.add_axis("pool", 2);
    const Axis depth = io.add_axis("depth", 3);
    io.add_state("C", Level::column, interleaved(interleaved(values, pool), depth));
  });
  on_root([&] {
    const NetcdfFile file(restart());
    EXPECT_EQ(file.dimensions("C"), (Words{"column", "pool", "depth"}));
    EXPECT_EQ(file.value_at("C", {4, 1, 2}), 400 + 2 * 2 + 1);
    EXPECT_EQ(file.value_at("C", {4, 0, 1}), 400 + 1 * 2 + 0);
  });
  const auto describe = [&](Recorder& io, Host& host) {
    values.assign(6 * host.points(Level::column).size(), -1);
    const Axis pool = io.add_axis("pool", 2);
    const Axis depth = io.add_axis("depth", 3);
    io.add_state("C", Level::column, layered(layered(values, pool), depth));
  };
  run(model, continuing(describe, [&](Recorder&, Host& host) {
        const auto& columns = host.points(Level::column);
        for (std::size_t i = 0; i < values.size(); ++i) {
          const std::size_t plane = i / columns.size();
          EXPECT_EQ(values[i], 100 * columns[i % columns.size()] + plane % 3 * 2 + plane / 3);
        }
      }));
}

TEST_F(HostState, AbsentStateFailsOnlyAContinueRunThatNeedsIt) {
  model.states = {{.name = "known"}};
  save({});
  Values values;
  const auto describe_as = [&](bool optional) {
    return [&, optional](Recorder& io, Host& host) {
      values = numbered(host, Level::pft);
      io.add_state("newcomer", Level::pft, values, {.optional = optional});
    };
  };
  const auto kept = [&](Recorder&, Host& host) { EXPECT_EQ(values, numbered(host, Level::pft)); };
  EXPECT_TRUE(is_refused(model, continuing(describe_as(false), {}), ErrorKind::bad_file,
                         {"newcomer", "optional"}));
  run(model, continuing(describe_as(true), kept));
  for (const char* start : {"finidat: ", "caseid: b\nstart_type: branch\nnrevsn: "}) {
    const Outcome outcome = run(model, {.folder = scratch / "other",
                                        .config = start + restart() + "\n",
                                        .described = describe_as(false),
                                        .started = kept});
    on_root([&] { EXPECT_TRUE(mentions(outcome.log, {"newcomer"})); });
  }
}

TEST_F(HostState, FormerNamesAreTriedInOrder) {
  Values values;
  Values decoy;
  save([&](Recorder& io, Host& host) {
    values = numbered(host, Level::pft);
    decoy.resize(values.size());
    io.add_state("oldest", Level::pft, decoy);
    io.add_state("old", Level::pft, values);
  });
  const auto describe = [&](Recorder& io, Host& host) {
    values.assign(host.points(Level::pft).size(), -1);
    io.add_state("new", Level::pft, values, {.former_names = {"never", "old", "oldest"}});
  };
  run(model, continuing(describe, [&](Recorder&, Host& host) {
        EXPECT_EQ(values, numbered(host, Level::pft));
      }));
}

TEST_F(HostState, GetTakesFormerNamesAndTheNewNameMustThenBeSaved) {
  save({}, [&](Recorder& io, Host& host) {
    const Values values = numbered(host, Level::pft);
    const Values decoy(values.size());
    io.put("first", Level::pft, decoy);
    io.put("oldest", Level::pft, decoy);
    io.put("old", Level::pft, values);
  });
  const Hook get = [&](Recorder& io, Host& host) {
    Values values(host.points(Level::pft).size());
    EXPECT_TRUE(io.get("first", Level::pft, values, {.former_names = {"absent"}}));
    EXPECT_FALSE(io.get("new", Level::pft, values, {.former_names = {"never"}}));
    EXPECT_TRUE(io.get("new", Level::pft, values, {.former_names = {"never", "old", "oldest"}}));
    EXPECT_EQ(values, numbered(host, Level::pft));
  };
  const Hook read_ahead = [&](Recorder& io, Host& host) {
    io.open_restart();
    get(io, host);
  };
  run(model, continuing(read_ahead, {}));
  run(model, {.folder = scratch / "other",
              .config = "finidat_interp_source: " + restart() + "\n",
              .started = get});

  const auto saving = [&](const Words& names) {
    Job job = continuing({}, get);
    job.until = 2;
    job.restarts = {2};
    job.before_step = [&](Recorder& io, Host& host) {
      const Values values = numbered(host, Level::pft);
      for (const auto& name : names) io.put(name, Level::pft, values);
    };
    return try_run(model, job);
  };
  const Outcome forgotten = saving({"first"});
  const Outcome renamed = saving({"first", "new"});
  on_root([&] {
    EXPECT_TRUE(is_error(forgotten.error, ErrorKind::usage, {"new:dropped"}));
    EXPECT_FALSE(renamed.error);
    EXPECT_EQ(renamed.warnings, "");
  });
}

TEST_F(HostState, PutCopiesAndGetWorksInAnyOrder) {
  Axis two;
  const auto add_axis = [&](Recorder& io, Host&) { two = io.add_axis("two", 2); };
  save(add_axis, [&](Recorder& io, Host& host) {
    Values temporary = numbered(host, Level::column, 2);
    io.put("first", Level::column, interleaved(temporary, two));
    std::fill(temporary.begin(), temporary.end(), -1);
    for (const int value : {1, 2}) io.put("second", Level::global, scalar(value));
  });
  run(model, continuing(add_axis, [&](Recorder& io, Host& host) {
        int second = 0;
        EXPECT_TRUE(io.get("second", Level::global, scalar(second)));
        EXPECT_FALSE(io.get("third", Level::global, scalar(second)));
        EXPECT_EQ(second, 2);
        Values first(2 * host.points(Level::column).size());
        EXPECT_TRUE(io.get("first", Level::column, interleaved(first, two)));
        EXPECT_EQ(first, numbered(host, Level::column, 2));
      }));
}

TEST_F(HostState, AttributesTakeAnyIntegerAndComeBackAsText) {
  const Hook small = [](Recorder& io, Host&) {
    io.set_attribute("size", std::size_t{3});
    io.set_attribute("step", io.nstep());
    io.set_attribute("tenth", 0.1);
  };
  const Hook large = [&](Recorder& io, Host& host) {
    small(io, host);
    io.set_attribute("low", -(1LL << 62) - 1);
    io.set_attribute("high", std::numeric_limits<std::uint64_t>::max());
  };
  save(large);
  run(model, continuing({}, [](Recorder& io, Host&) {
        EXPECT_EQ(io.restart_attribute("size"), "3");
        EXPECT_EQ(io.restart_attribute("tenth"), "0.1");
        EXPECT_EQ(io.restart_attribute("low"), "-4611686018427387905");
        EXPECT_EQ(io.restart_attribute("high"), "18446744073709551615");
      }));
  Job classic{.folder = scratch / "classic",
              .config = "pio_netcdf_format: classic\n",
              .until = 1,
              .restarts = {1},
              .described = large};
  const Outcome refused = try_run(model, classic);
  on_root([&] { EXPECT_TRUE(is_error(refused.error, ErrorKind::usage, {"'low'", "64bit_data"})); });
  classic.described = small;
  run(model, classic);
}

TEST_F(HostState, AColdStartHasNothingToGet) {
  run(model, {.folder = scratch.path(), .started = [](Recorder& io, Host&) {
                double value = 7;
                EXPECT_FALSE(io.get("x", Level::global, scalar(value)));
                EXPECT_EQ(value, 7);
              }});
}

struct Cohorts {
  std::vector<int> counts;
  Values heights;

  Cohorts(const std::vector<int>& pfts, const std::function<int(int)>& count_at) {
    for (const int pft : pfts) {
      counts.push_back(count_at(pft));
      for (int item = 0; item < counts.back(); ++item) heights.push_back(100 * pft + item);
    }
  }
};

class RaggedState : public HostState {
 protected:
  void expect_round_trip(const std::function<int(int)>& count_at) const {
    save({}, [&](Recorder& io, Host& host) {
      const Cohorts cohorts(host.points(Level::pft), count_at);
      io.put_counts("cohort", Level::pft, cohorts.counts);
      io.put_items("height", "cohort", cohorts.heights);
    });
    Job job = continuing({}, [&](Recorder& io, Host& host) {
      const Cohorts expected(host.points(Level::pft), count_at);
      std::vector<int> counts(expected.counts.size(), -1);
      Values heights(expected.heights.size());
      EXPECT_FALSE(io.get_counts("tree", Level::pft, counts));
      EXPECT_TRUE(io.get_counts("cohort", Level::pft, counts));
      EXPECT_EQ(counts, expected.counts);
      EXPECT_FALSE(io.get_items("girth", "cohort", heights));
      EXPECT_TRUE(io.get_items("height", "cohort", heights));
      EXPECT_EQ(heights, expected.heights);
    });
    for (const int ranks : {1, 5}) {
      job.ranks = ranks;
      job.layout = Layout::shuffled;
      run(model, job);
    }
  }
};

TEST_F(RaggedState, ItemsAreStoredInFileOrderWithoutPadding) {
  const auto count_at = [](int pft) { return pft * 7 % 4; };
  expect_round_trip(count_at);
  on_root([&] {
    std::vector<int> all(model.size(Level::pft));
    std::iota(all.begin(), all.end(), 0);
    const Cohorts expected(all, count_at);
    const NetcdfFile file(restart());
    EXPECT_EQ(file.dimensions("cohort_count"), Words{"pft"});
    EXPECT_EQ(file.values("cohort_count"), Values(expected.counts.begin(), expected.counts.end()));
    EXPECT_EQ(file.dimensions("height"), Words{"cohort"});
    EXPECT_EQ(file.values("height"), expected.heights);
  });
}

TEST_F(RaggedState, OnePointMayHaveAllTheItems) {
  expect_round_trip([](int pft) { return pft == 9 ? 50 : 0; });
}

TEST_F(RaggedState, ItemsThatDoNotMatchTheirCountsAreAnError) {
  for (const int count : {-1, 1}) {
    const Outcome outcome =
        try_run(model, {.folder = scratch.path(),
                        .until = 1,
                        .restarts = {1},
                        .before_step = [&](Recorder& io, Host& host) {
                          const std::vector<int> counts(host.points(Level::pft).size(),
                                                        host.rank() == 1 ? count : 0);
                          const Values none;
                          io.put_counts("cohort", Level::pft, counts);
                          io.put_items("height", "cohort", none);
                        }});
    on_root([&] {
      EXPECT_TRUE(is_error(outcome.error, ErrorKind::usage, {count < 0 ? "cohort" : "height"}));
    });
  }
}

TEST_F(RaggedState, ThereMayBeNoItemsAtAll) {
  expect_round_trip([](int) { return 0; });
}

}  // namespace
}  // namespace landio::test
