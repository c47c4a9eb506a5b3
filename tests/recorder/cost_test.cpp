#include <fmt/format.h>

#include <iostream>

#include "tests/recorder/job.hpp"
#include "tests/support/counters.hpp"

// What a run costs each rank in MPI calls, writes and bytes, as the work grows. Never in seconds.
namespace landio::test {
namespace {

// Zero on ranks outside the job.
struct Cost {
  Counts start;
  std::vector<Counts> steps;  // Each with its restart, if it has one.
  Counts whole;               // From start() to the end of close().

  [[nodiscard]] Counts step(std::size_t n) const {
    return steps.empty() ? Counts{} : steps.at(n - 1);
  }
};

Cost cost_of(const Model& model, Job job) {
  Cost cost;
  Counts at_start;
  Counts mark;
  job.described = [&](Recorder&, Host&) {
    forget_peak_bytes();
    at_start = counts_so_far();
  };
  job.started = [&](Recorder&, Host&) { cost.start = counts_since(at_start); };
  job.before_step = [&](Recorder&, Host&) {
    forget_largest_write();
    mark = counts_so_far();
  };
  job.after_step = [&](Recorder&, Host&) { cost.steps.push_back(counts_since(mark)); };
  job.closed = [&](Recorder&, Host&) { cost.whole = counts_since(at_start); };
  run(model, job);
  return cost;
}

// Fields and state that take turns among the five levels.
Model model_with(int variables, const Shape& shape = {}) {
  Model model(shape);
  for (int n = 0; n < variables; ++n) {
    const Level level = shape.levels.empty() ? Level::gridcell : subgrid_levels.at(n % 5);
    model.fields.push_back({.name = fmt::format("V{:04}", n), .level = level});
  }
  model.states = model.fields;
  return model;
}

class Costs : public testing::Test {
 protected:
  std::string new_folder() { return scratch / std::to_string(++folders); }

  Scratch scratch;
  int folders = 0;
};

TEST_F(Costs, SmallStreamedVariablesAddNoCollectives) {
  const auto collectives_for = [&](int variables) {
    const std::string folder = new_folder();
    Counts cost;
    on_ranks(3, [&](MPI_Comm comm) {
      std::vector<double> value(1);
      const Counts mark = counts_so_far();
      const auto for_each = [&](const auto& action) {
        for (int v = 0; v < variables; ++v) action(fmt::format("V{}", v));
      };
      Recorder first = quiet_recorder(comm, folder, "");
      set_row(first, 3, {rank_in(comm)});
      first.start();
      for_each(
          [&](const auto& name) { first.put(name, Level::gridcell, value, {.shape_only = true}); });
      first.begin_restart();
      for_each([&](const auto& name) { first.put(name, Level::gridcell, value); });
      first.write_restart();
      first.close();
      Recorder second = quiet_recorder(comm, folder, resume);
      set_row(second, 3, {rank_in(comm)});
      second.open_restart();
      for_each([&](const auto& name) { EXPECT_TRUE(second.get(name, Level::gridcell, value)); });
      cost = counts_since(mark);
    });
    return cost.broadcasts + cost.collectives;
  };
  EXPECT_EQ(collectives_for(200), collectives_for(20));
}

TEST_F(Costs, DescribingAndAskingNeverCommunicate) {
  const Model model = typical_model();
  Counts mark;
  run(model, {.folder = new_folder(),
              .ranks = 3,
              .described =
                  [&](Recorder& io, Host& host) {
                    mark = counts_so_far();
                    EXPECT_GT(mark.collectives, 0) << "the counters see nothing";
                    host.describe(io);
                    io.set_attribute("title", "twice");
                    io.set_attribute("title", "twice");
                    EXPECT_FALSE(io.deal_cells(9).empty());
                    EXPECT_EQ(counts_since(mark).calls(), 0);
                  },
              .started =
                  [&](Recorder& io, Host&) {
                    mark = counts_so_far();
                    io.put("x", Level::global, scalar(missing));
                    EXPECT_FALSE(io.restart_due());
                    EXPECT_EQ(io.start_type(), StartType::startup);
                    EXPECT_EQ(io.now(), model.clock.start);
                    EXPECT_EQ(io.files(), Words{});
                    EXPECT_EQ(io.timers().bytes_written, 0);
                    EXPECT_EQ(counts_since(mark).calls(), 0);
                  }});
}

// One history file, then a restart and its tape's buffers, then all three read again.
TEST_F(Costs, FiveAndAThousandVariablesTakeTheSameCollectives) {
  std::vector<Cost> written;
  std::vector<Cost> read;
  for (const int variables : {5, 1000}) {
    const std::string folder = new_folder();
    const std::string tape = "hist_nhtfrq: 2\nhist_mfilt: 2\npio_numiotasks: 2\n";
    written.push_back(cost_of(model_with(variables), {folder, tape, 4, Layout::dealt, 3, {3}}));
    read.push_back(cost_of(model_with(variables), {folder, tape + resume, 4}));
    EXPECT_LE(written.back().step(2).broadcasts, 10) << variables;
    EXPECT_LE(written.back().step(3).broadcasts, 2 * 10) << variables;
    EXPECT_LE(written.back().whole.broadcasts, 3 * 10) << variables;
    EXPECT_LE(read.back().whole.broadcasts, 3 * 10) << variables;
  }
  on_root([&] {
    std::cout << fmt::format("1,000 fields in a new file: {} broadcasts, {} other collectives\n",
                             written[1].step(2).broadcasts, written[1].step(2).collectives);
  });
  EXPECT_EQ(written[1].start.collectives, written[0].start.collectives);
  EXPECT_EQ(written[1].step(2).collectives, written[0].step(2).collectives);
  EXPECT_EQ(written[1].step(3).collectives, written[0].step(3).collectives);
  EXPECT_EQ(read[1].whole.collectives, read[0].whole.collectives);
  EXPECT_LE(written[1].whole.file_writes, written[0].whole.file_writes + 3);
  EXPECT_LE(written[1].whole.messages, 2 * written[0].whole.messages);
}

TEST_F(Costs, ASplitRecordTakesNoMoreCollectivesThanAnUnsplitOne) {
  const auto collectives = [&](int variables, bool split) {
    const std::string tape =
        fmt::format("hist_nhtfrq: 1\nhist_mfilt: 3\npio_numiotasks: 2\nhist_split: {}\n", split);
    const Cost cost = cost_of(model_with(variables), {new_folder(), tape, 4, Layout::dealt, 5});
    std::vector<std::int64_t> calls;  // To add a record, to fill a file, and to begin one.
    for (const int n : {2, 3, 4})
      calls.push_back(cost.step(n).collectives + cost.step(n).broadcasts);
    if (rank_in(MPI_COMM_WORLD) < 2) {
      std::cout << fmt::format("rank {}, {} fields, split {}: {}, {} and {} collectives\n",
                               rank_in(MPI_COMM_WORLD), variables, split, calls[0], calls[1],
                               calls[2]);
    }
    return calls;
  };
  const auto split = collectives(100, true);
  const auto unsplit = collectives(100, false);
  EXPECT_EQ(split, collectives(5, true));
  for (std::size_t n = 0; n < split.size(); ++n) EXPECT_LE(split[n], unsplit[n]) << n;
}

TEST_F(Costs, FinalNamesTakeNoMoreCollectivesForMoreFields) {
  const auto collectives = [&](int variables) {
    const std::string tape =
        "hist_nhtfrq: 1\nhist_split: true\nhist_attributes: {id: '{uuid}'}\n"
        "hist_file_name: '{field}/{first:%Y%m%d%H%M}.nc'\n";
    const Cost cost = cost_of(model_with(variables), {new_folder(), tape, 4, Layout::dealt, 2});
    return cost.step(2).collectives + cost.step(2).broadcasts;
  };
  EXPECT_EQ(collectives(50), collectives(5));
}

TEST_F(Costs, AStepThatWritesNothingTakesOneSmallCollective) {
  const Counts step = cost_of(model_with(100), {new_folder(), "", 3, Layout::dealt, 2}).step(2);
  EXPECT_EQ(step.collectives, rank_in(MPI_COMM_WORLD) < 3 ? 1 : 0);
  EXPECT_EQ(step.calls(), step.collectives);
}

TEST_F(Costs, TotalsAndDefinedFieldsAddNoCollectiveToAStep) {
  constexpr int steps = 40;
  const auto cost_with = [&](const std::string& keys, int interval) {
    const std::string config = fmt::format("hist_nhtfrq: {}\n{}", interval, keys);
    return cost_of(model_with(100), {new_folder(), config, 3, Layout::dealt, interval});
  };
  const std::string computed =
      "hist_reduce: total\nhist_define: {d: daily_max(V0003 + V0004)}\nhist_fincl1: [d]\n";
  const Cost plain = cost_with("", steps);
  const Cost totals = cost_with(computed, steps);
  for (int step = 2; step < steps; ++step) {
    EXPECT_EQ(totals.step(step).calls(), plain.step(step).calls()) << step;
  }
  // Nor are they only put off until the record.
  EXPECT_EQ(totals.step(steps).collectives, cost_with(computed, 2).step(2).collectives);
}

TEST_F(Costs, CollectivesGrowWithBatchesAndNoWriteExceedsOne) {
  const Model model = model_with(64, {.rows = 16, .columns = 32, .cells = 100, .levels = {}});
  constexpr std::int64_t record_bytes = 64LL * 16 * 32 * 4;
  std::int64_t for_one_batch = 0;
  for (const std::int64_t batches : {1, 4, 16}) {
    const std::int64_t limit = record_bytes / batches;
    const std::string config = fmt::format(
        "hist_nhtfrq: 1\nhist_mfilt: 2\npio_numiotasks: 1\npio_buffer_size_limit: {}\n", limit);
    const Counts record = cost_of(model, {new_folder(), config, 2, Layout::dealt, 2}).step(2);
    if (batches == 1) for_one_batch = record.collectives;
    // PnetCDF's wait and the writers' agreement on its result.
    EXPECT_LE(record.collectives, for_one_batch + 2 * (batches - 1));
    EXPECT_LE(record.largest_write, limit);
    EXPECT_GE(record.file_writes, is_root() ? batches : 0);
    EXPECT_LE(record.file_writes, batches + 8);
  }
}

TEST_F(Costs, PlansAreBuiltOncePerShapeWhateverTheNumberOfWriters) {
  const auto three_files = [&](int fields, int writers) {
    const std::string config = fmt::format(
        "hist_nhtfrq: 1\nhist_mfilt: 1\nhist_dov2xy: false\npio_numiotasks: {}\n", writers);
    return cost_of(model_with(fields), {new_folder(), config, 6, Layout::dealt, 3});
  };
  const Cost few = three_files(5, 2);
  for (const int writers : {2, 6}) {
    const Cost many = three_files(500, writers);
    EXPECT_GT(many.whole.sparse_exchanges, 0);
    EXPECT_EQ(many.whole.sparse_exchanges, few.whole.sparse_exchanges);
    // The five levels, and the grid that `area` is on.
    EXPECT_LE(many.step(1).sparse_exchanges, 5 + 1);
    EXPECT_EQ(many.step(2).sparse_exchanges + many.step(3).sparse_exchanges, 0);
    EXPECT_TRUE(!is_root() || many.whole.collectives == few.whole.collectives);
  }
}

TEST_F(Costs, TwentyCheckpointsCostTheSameEach) {
  const Cost cost = cost_of(model_with(50), {new_folder(), "restart_option: nsteps\nrestart_n: 1\n",
                                             2, Layout::dealt, 20});
  EXPECT_EQ(cost.step(20).calls(), cost.step(2).calls());
  on_root([&] { EXPECT_EQ(names_in(scratch / "1", ".r.").size(), 20U); });
}

TEST_F(Costs, ARestartOfFourTimesThePointsIsFourTimesTheWorkAndMovesValuesOnce) {
  std::vector<Cost> costs;
  for (const int cells : {100, 400}) {
    Model model = model_with(100, {.rows = 20, .columns = 20, .cells = cells});
    model.fields.clear();
    std::int64_t state_bytes = 0;
    for (const auto& state : model.states) state_bytes += 8LL * model.size(state.level);
    const std::string config = "pio_numiotasks: 1\nrestart_verify: false\n";
    costs.push_back(cost_of(model, {new_folder(), config, 2, Layout::dealt, 2, {1, 2}}));
    // Each rank has half of the state; the subgrid's description adds a third to it.
    EXPECT_LE(costs.back().step(2).message_bytes, state_bytes * 0.9);
  }
  EXPECT_LE(costs[1].whole.message_bytes, 5 * costs[0].whole.message_bytes);
  EXPECT_LE(costs[1].whole.allocated_bytes, 5 * costs[0].whole.allocated_bytes);
  EXPECT_LE(costs[1].whole.calls(), 5 * costs[0].whole.calls());
}

TEST_F(Costs, MemoryStaysFlatWhenTheGridGrowsAHundredfold) {
  std::vector<Cost> costs;
  for (const int side : {50, 500}) {
    Model model = model_with(5, {.rows = 50, .columns = 50, .cells = 200, .unstructured = true});
    model.shape.rows = model.shape.columns = side;
    model.lat.resize(side);
    model.lon.resize(side);
    for (auto& id : model.ids) id *= side * side / 2500;
    const std::string config = "hist_nhtfrq: 2\npio_numiotasks: 2\npio_buffer_size_limit: 65536\n";
    costs.push_back(cost_of(model, {new_folder(), config, 4, Layout::dealt, 3, {3}}));
  }
  // A byte for each point of the larger grid would be 250 kB.
  EXPECT_LE(costs[1].whole.peak_bytes, costs[0].whole.peak_bytes + 200'000);
}

TEST_F(Costs, SitesAddNoVariablesAndGrowLinearly) {
  const Model model = model_with(5, {.rows = 20, .columns = 20, .cells = 200});
  std::vector<Cost> costs;
  for (const int sites : {5'000, 50'000}) {
    on_root([&] {
      std::string text = "name,lat,lon\n";
      for (int n = 0; n < sites; ++n) text += fmt::format("s{},{},{}\n", n, n % 179 - 89, n % 360);
      write_file(scratch / "sites.csv", text);
    });
    const std::string config = "hist_nhtfrq: 1\nhist_sites: " + scratch / "sites.csv\n";
    costs.push_back(cost_of(model, {new_folder(), config, 3, Layout::dealt, 1}));
  }
  EXPECT_LE(costs[1].whole.peak_bytes, 12 * costs[0].whole.peak_bytes);
  EXPECT_LE(costs[1].whole.allocated_bytes, 12 * costs[0].whole.allocated_bytes);
  EXPECT_LE(costs[1].whole.calls(), 12 * costs[0].whole.calls());
  on_root([&] {
    const NetcdfFile many(only_file(scratch / "2", ".h0."));
    EXPECT_EQ(many.length("site"), 50'000U);
    EXPECT_EQ(many.variables(), NetcdfFile(only_file(scratch / "1", ".h0.")).variables());
  });
}

// Above 64 ranks, the exchange holds senders back until their writer is ready.
TEST(ManyRanks, WriteTheSameFilesWithAFewMessagesEach) {
  if (world_size() < 70) GTEST_SKIP() << "needs 70 ranks";
  const Scratch scratch;
  const Model model = model_with(100, {.rows = 10, .columns = 20, .cells = 150});
  const std::string tapes = "hist_nhtfrq: [1, 4]\nhist_mfilt: [9, 9]\nhist_fincl2: [V0004]\n";
  run(model, {scratch / "one", tapes, 1, Layout::dealt, 6, {3}});
  std::int64_t last = 0;
  for (const int ranks : {64, 70}) {
    const std::string config = tapes + "pio_numiotasks: 4\n" + (last > 0 ? resume : "");
    last += 3;
    const Cost cost =
        cost_of(model, {scratch / "many", config, ranks, Layout::root_empty, last, {3}});
    // A rank sends each writer one message, and a writer sends each rank one go-ahead.
    const Counts record = cost.step(2);
    const bool is_writer = cost.whole.file_writes > 0;
    EXPECT_LE(record.messages, 4 + (is_writer && ranks > 64 ? ranks : 0));
    EXPECT_LE(record.receives, (ranks > 64 ? 4 : 0) + (is_writer ? ranks : 0));
    EXPECT_LE(record.broadcasts, 10);
    on_root([&] {
      std::cout << fmt::format(
          "a record on {} ranks: rank 0 sent {}, received {}; {} collectives\n", ranks,
          record.messages, record.receives, record.collectives);
    });
  }
  on_root([&] { expect_same_files(scratch / "one", scratch / "many"); });
}

}  // namespace
}  // namespace landio::test
