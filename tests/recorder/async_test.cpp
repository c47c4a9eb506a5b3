#include <sys/syscall.h>
#include <unistd.h>

#include <atomic>
#include <cerrno>
#include <chrono>
#include <thread>

#include "tests/recorder/job.hpp"

namespace landio::test {
namespace {

// Stands for a slow disk, so that a record is sure to be pending when a test needs one. It holds
// any thread but the host's that writes, and can then make that write fail.
class Gate {
 public:
  // It opens by itself in the end, so that a host that waits for it fails rather than hangs.
  void shut() {
    reached_ = false;
    opens_ = Time::now() + patience;
  }
  void open() { opens_ = Time::now(); }
  // Late enough that a call which does not wait for the record returns without it.
  void open_soon() { opens_ = Time::now() + std::chrono::milliseconds(100); }

  // False if the write is to fail.
  bool pass() {
    if (std::this_thread::get_id() == host_) return true;
    reached_ = true;
    while (is_shut()) nap();
    return !is_full;
  }

  // Waits for one. Of a job's ranks, only rank 0 is sure to write.
  [[nodiscard]] bool holds_a_writer() const {
    while (!reached_ && is_shut()) nap();
    return is_shut();
  }

  std::atomic<bool> is_full = false;

 private:
  using Time = std::chrono::steady_clock;
  static constexpr std::chrono::seconds patience{10};

  [[nodiscard]] bool is_shut() const { return Time::now() < opens_.load(); }
  static void nap() { std::this_thread::sleep_for(std::chrono::milliseconds(1)); }

  const std::thread::id host_ = std::this_thread::get_id();
  std::atomic<Time::time_point> opens_{};
  std::atomic<bool> reached_ = false;
};

Gate gate;

class Async : public testing::Test {
 protected:
  void TearDown() override { gate.open(); }

  static void shut_gate(Recorder& /*io*/, Host& host) {
    if (host.rank() == 0) gate.shut();
  }

  // While the record of step 1 is pending, the disk fills up under rank 0.
  [[nodiscard]] Outcome fill_the_disk(const Hook& next) const {
    const auto replace = [&](Recorder& io, Host& host) {
      if (host.rank() == 0) {
        EXPECT_TRUE(gate.holds_a_writer());
        gate.is_full = true;
        gate.open();
      }
      next(io, host);
    };
    Outcome outcome = try_run(model, {.folder = folder,
                                      .config = file_per_step,
                                      .ranks = 3,
                                      .until = 1,
                                      .started = shut_gate,
                                      .after_step = replace});
    gate.is_full = false;
    on_root([&] { EXPECT_EQ(names_in(folder, ".h0."), Words{}); });
    return outcome;
  }

  Scratch scratch;
  Model model = typical_model();
  std::string folder = scratch / "async";
  std::string file_per_step = "pio_async: true\nhist_nhtfrq: 1\n";
};

// The record of step 2 is pending while the host overwrites its arrays, weights included.
TEST_F(Async, WritesTheSameBitsAcrossARestart) {
  const std::string tapes =
      "hist_nhtfrq: [3, 2]\nhist_mfilt: [2, 4]\nhist_dov2xy: [true, false]\n" +
      all_fields_on(2, model);
  const std::string async = tapes + "pio_async: true\n";
  run(model, {scratch / "plain", tapes, 1, Layout::dealt, 10, {5, 10}});
  run(model, {.folder = folder,
              .config = async,
              .ranks = 3,
              .layout = Layout::root_empty,
              .until = 7,
              .restarts = {5},
              .started = shut_gate,
              .after_step = [](Recorder& io, Host& host) {
                if (io.nstep() != 3 || host.rank() != 0) return;
                EXPECT_TRUE(gate.holds_a_writer());
                gate.open();
              }});
  run(model, {folder, async + resume, 2, Layout::dealt, 10, {10}});
  on_root([&] { expect_same_files(scratch / "plain", folder); });
}

TEST_F(Async, FlushCheckpointsAndCloseWaitForPendingRecords) {
  const std::vector<Hook> calls{[](Recorder& io, Host&) { io.flush(); },
                                [](Recorder& io, Host&) { io.write_restart(); },
                                [](Recorder& io, Host&) { io.close(); }};
  run(model, {.folder = folder,
              .config = file_per_step,
              .until = std::ssize(calls),
              .before_step = shut_gate,
              .after_step = [&](Recorder& io, Host& host) {
                const std::int64_t step = io.nstep();
                if (host.rank() == 0) {
                  EXPECT_TRUE(gate.holds_a_writer());
                  EXPECT_TRUE(names_in(folder, ".h0.").at(step - 1).ends_with(".tmp"));
                  gate.open_soon();
                }
                calls[step - 1](io, host);
                if (host.rank() != 0) return;
                const auto names = names_in(folder, ".h0.");
                ASSERT_EQ(std::ssize(names), step);
                const NetcdfFile file(folder + "/" + names.back());
                expect_gridded_record(file, model, 0, {step, step});
              }});
}

TEST_F(Async, AnErrorReachesTheHostAtItsNextCall) {
  const std::vector<Hook> calls{[](Recorder& io, Host&) { io.flush(); },
                                [](Recorder& io, Host&) { io.write_restart(); },
                                [](Recorder& io, Host&) { io.close(); },
                                // One record may be pending, so steps cannot outrun the error.
                                [](Recorder& io, Host&) {
                                  while (io.nstep() < 50) io.step(io.nstep() + 1);
                                }};
  for (const auto& call : calls) {
    const Outcome outcome = fill_the_disk([&](Recorder& io, Host& host) {
      call(io, host);
      ADD_FAILURE() << "the call succeeded";
    });
    on_root([&] { EXPECT_TRUE(is_error(outcome.error, ErrorKind::io, {folder, "No space"})); });
  }
}

// Rank 1 has long finished its part while rank 0 is held. Then no call but steps is needed.
TEST_F(Async, ARecordIsCountedAtAStepOnceEveryWriterHasFinished) {
  const Values x{5};
  on_ranks(2, [&](MPI_Comm comm) {
    Recorder io =
        quiet_recorder(comm, folder, "pio_async: true\nhist_nhtfrq: 1000\nhist_mfilt: 9\n");
    set_row(io, 2, {rank_in(comm)});
    io.add_field("X", Level::gridcell, x);
    io.start();
    const auto step_to = [&](std::int64_t last) {
      while (io.nstep() < last) io.step(io.nstep() + 1);
    };
    const auto records = [&] {
      MPI_Barrier(comm);
      const std::size_t count = NetcdfFile(io.files().front()).length("time");
      MPI_Barrier(comm);
      return count;
    };
    step_to(1000);
    io.flush();
    if (rank_in(comm) == 0) gate.shut();
    step_to(2000);
    EXPECT_TRUE(rank_in(comm) != 0 || gate.holds_a_writer());
    step_to(2100);
    EXPECT_EQ(records(), 1U);
    gate.open();
    for (; io.nstep() < 2999 && records() == 1; step_to(io.nstep() + 1))
      std::this_thread::sleep_for(std::chrono::milliseconds(5));
    EXPECT_EQ(records(), 2U);
    io.close();
  });
}

TEST_F(Async, TheDestructorFinishesTheRecords) {
  const Values x{5};
  on_ranks(2, [&](MPI_Comm comm) {
    Recorder io = quiet_recorder(comm, folder, file_per_step + "hist_mfilt: 9\n");
    set_row(io, 2, {rank_in(comm)});
    io.add_field("X", Level::gridcell, x);
    io.start();
    io.step(1);
    io.flush();
    if (rank_in(comm) == 0) gate.shut();
    io.step(2);
    if (rank_in(comm) != 0) return;
    EXPECT_TRUE(gate.holds_a_writer());
    gate.open_soon();
  });
  on_root([&] { EXPECT_EQ(NetcdfFile(only_file(folder, ".h0.")).values("X"), Values(4, 5)); });
}

}  // namespace
}  // namespace landio::test

// NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name): glibc's names are reserved.
extern "C" ssize_t pwrite(int file, const void* bytes, size_t count, off_t offset) {
  if (landio::test::gate.pass()) return syscall(SYS_pwrite64, file, bytes, count, offset);
  errno = ENOSPC;
  return -1;
}
