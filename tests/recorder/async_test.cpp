#include <filesystem>

#include "tests/recorder/job.hpp"

namespace landio::test {
namespace {

class Async : public testing::Test {
 protected:
  // Takes step 1 with a plain file in the place of the output folder, then calls `next`.
  [[nodiscard]] Outcome lose_the_folder(const Hook& next) const {
    const auto replace = [&](Recorder&, Host& host) {
      if (host.rank() != 0) return;
      std::filesystem::remove_all(folder);
      write_file(folder, "");
    };
    Outcome outcome = try_run(model, {.folder = folder,
                                      .config = "pio_async: true\nhist_nhtfrq: 1\n",
                                      .ranks = 3,
                                      .until = 1,
                                      .started = replace,
                                      .after_step = next});
    on_root([&] { std::filesystem::remove(folder); });
    return outcome;
  }

  Scratch scratch;
  Model model = typical_model();
  std::string folder = scratch / "async";
  std::string tapes = "hist_nhtfrq: [1, 3]\nhist_mfilt: [4, 2]\nhist_dov2xy: [true, false]\n" +
                      all_fields_on(2, model);
};

// The host overwrites its arrays, weights included, as soon as each step returns.
TEST_F(Async, WritesTheSameBitsAcrossARestart) {
  const std::string async = tapes + "pio_async: true\n";
  run(model, {scratch / "plain", tapes, 1, Layout::dealt, 10, {5, 10}});
  run(model, {folder, async, 3, Layout::root_empty, 7, {5}});
  run(model, {folder, async + resume, 2, Layout::dealt, 10, {10}});
  on_root([&] { expect_same_files(scratch / "plain", folder); });
}

TEST_F(Async, FlushAndCheckpointsWaitForPendingRecords) {
  run(model, {.folder = folder,
              .config = tapes + "pio_async: true\n",
              .until = 3,
              .after_step = [&](Recorder& io, Host& host) {
                const std::int64_t step = io.nstep();
                step == 2 ? io.write_restart() : io.flush();
                if (host.rank() != 0) return;
                const NetcdfFile file(only_file(folder, ".h0."));
                expect_gridded_record(file, model, step - 1, {step, step});
              }});
}

TEST_F(Async, AnErrorReachesTheHostAtItsNextCall) {
  const std::vector<Hook> calls{[](Recorder& io, Host&) { io.flush(); },
                                [](Recorder& io, Host&) { io.write_restart(); },
                                [](Recorder& io, Host&) { io.close(); },
                                // The queue is bounded, so steps cannot outrun the error.
                                [](Recorder& io, Host&) {
                                  while (io.nstep() < 50) io.step(io.nstep() + 1);
                                }};
  for (const auto& call : calls) {
    const Outcome outcome = lose_the_folder([&](Recorder& io, Host& host) {
      call(io, host);
      ADD_FAILURE() << "the call succeeded";
    });
    on_root([&] { EXPECT_TRUE(is_error(outcome.error, ErrorKind::io, {folder})); });
  }
}

TEST_F(Async, TheDestructorFinishesTheRecords) {
  const Values x{5};
  on_ranks(2, [&](MPI_Comm comm) {
    Recorder io = quiet_recorder(comm, folder, "pio_async: true\nhist_nhtfrq: 1\nhist_mfilt: 9\n");
    set_row(io, 2, {rank_in(comm)});
    io.add_field("X", Level::gridcell, x);
    io.start();
    for (int step = 1; step <= 4; ++step) io.step(step);
  });
  on_root([&] { EXPECT_EQ(NetcdfFile(only_file(folder, ".h0.")).values("X"), Values(8, 5)); });
}

}  // namespace
}  // namespace landio::test
