#include <atomic>
#include <chrono>
#include <filesystem>
#include <thread>

#include "tests/recorder/job.hpp"

namespace landio::test {
namespace {

// Stands for a slow disk, so that a record is sure to be pending when a test needs one. It holds
// any thread but the host's that opens a file.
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

  void pass() {
    if (std::this_thread::get_id() == host_) return;
    reached_ = true;
    while (is_shut()) nap();
  }

  // Waits for one. Of a job's ranks, only rank 0 is sure to open files.
  [[nodiscard]] bool holds_a_writer() const {
    while (!reached_ && is_shut()) nap();
    return is_shut();
  }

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

  // While the record of step 1 is pending, puts a plain file in the place of the output folder.
  [[nodiscard]] Outcome lose_the_folder(const Hook& next) const {
    const auto replace = [&](Recorder& io, Host& host) {
      if (host.rank() == 0) {
        EXPECT_TRUE(gate.holds_a_writer());
        std::filesystem::remove_all(folder);
        write_file(folder, "");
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
    on_root([&] { std::filesystem::remove(folder); });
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
    Recorder io = quiet_recorder(comm, folder, file_per_step + "hist_mfilt: 9\n");
    set_row(io, 2, {rank_in(comm)});
    io.add_field("X", Level::gridcell, x);
    io.start();
    if (rank_in(comm) == 0) gate.shut();
    io.step(1);
    io.step(2);
    if (rank_in(comm) != 0) return;
    EXPECT_TRUE(gate.holds_a_writer());
    gate.open_soon();
  });
  on_root([&] { EXPECT_EQ(NetcdfFile(only_file(folder, ".h0.")).values("X"), Values(4, 5)); });
}

}  // namespace
}  // namespace landio::test

// PnetCDF's calls come here, by MPI's profiling interface.
// NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name): each MPI has its own.
int MPI_File_open(MPI_Comm comm, const char* path, int mode, MPI_Info info, MPI_File* file) {
  landio::test::gate.pass();
  return PMPI_File_open(comm, path, mode, info, file);
}
