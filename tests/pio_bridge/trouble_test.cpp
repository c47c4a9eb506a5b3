#include <sys/resource.h>
#include <unistd.h>

#include <filesystem>

#include "tests/recorder/job.hpp"

// What a host is told when the system, or another program, gets in the way of its files.
namespace landio::test {
namespace {

namespace fs = std::filesystem;

// Rank 0 owns no cell, unless it is alone. Every step is a record.
class SmallRun {
 public:
  SmallRun(MPI_Comm comm, const std::string& folder, const std::string& config)
      : io(quiet_recorder(comm, folder, "hist_nhtfrq(1): 1\nhist_mfilt(1): 9\n" + config)),
        values_(rank_in(comm) == ranks_in(comm) - 1 ? 1 : 0, 7.0) {
    set_row(io, 1, std::vector<std::int64_t>(values_.size(), 0));
    io.add_field("T", Level::gridcell, values_);
    io.start();
  }

  void take_steps(int steps) {
    for (; steps > 0; --steps) io.step(io.nstep() + 1);
  }

  Recorder io;

 private:
  Values values_;
};

// Leaves this process at least `spare` descriptors, and hardly more.
class FewDescriptors {
 public:
  explicit FewDescriptors(int spare) {
    getrlimit(RLIMIT_NOFILE, &before_);
    const int lowest_free = dup(STDERR_FILENO);
    close(lowest_free);
    const rlimit limit{static_cast<rlim_t>(lowest_free + spare), before_.rlim_max};
    setrlimit(RLIMIT_NOFILE, &limit);
  }
  FewDescriptors(const FewDescriptors&) = delete;
  FewDescriptors& operator=(const FewDescriptors&) = delete;
  ~FewDescriptors() { setrlimit(RLIMIT_NOFILE, &before_); }

 private:
  rlimit before_{};
};

void expect_cause(const std::optional<Error>& error, const Words& words) {
  ASSERT_TRUE(is_error(error, ErrorKind::io, words));
  for (const char* guess : {"free space", "damaged", "was lost"}) {
    EXPECT_FALSE(mentions(error->what(), {guess})) << error->what();
  }
}

TEST(RealCause, MoreTapesThanOpenFiles) {
  std::string tapes;
  for (int tape = 2; tape <= 40; ++tape) {
    const std::string n = std::to_string(tape);
    tapes += "hist_fincl" + n + ": [T]\nhist_nhtfrq(" + n + "): 1\n";
  }
  for (const int ranks : {1, 2}) {
    const Scratch scratch;
    on_ranks(ranks, [&](MPI_Comm comm) {
      SmallRun run(comm, scratch.path(), tapes);
      run.take_steps(1);
      const FewDescriptors few(20);
      expect_cause(error_of([&] { run.take_steps(1); }), {"Too many open files", "ulimit -n"});
    });
  }
}

// Each count runs out at another call.
TEST(RealCause, NoDescriptorsForARecordOrARestart) {
  for (int spare = 0; spare < 4; ++spare) {
    for (const bool restart : {false, true}) {
      const Scratch scratch;
      on_ranks(1, [&](MPI_Comm comm) {
        SmallRun run(comm, scratch.path(), "");
        run.take_steps(2);
        const FewDescriptors few(spare);
        const auto error = error_of([&] { restart ? run.io.write_restart() : run.take_steps(1); });
        if (error || spare == 0) expect_cause(error, {"Too many open files", "ulimit -n"});
      });
    }
  }
}

TEST(RealCause, TheFolderIsGone) {
  const Scratch scratch;
  on_ranks(2, [&](MPI_Comm comm) {
    SmallRun run(comm, scratch / "out", "");
    if (is_root()) fs::remove_all(scratch / "out");
    expect_cause(error_of([&] { run.take_steps(1); }), {"No such file or directory"});
  });
}

struct Meddling {
  std::string name;
  std::string reported;
  std::function<void(const std::string&)> change;
};

void overwrite_in_place(const std::string& path, const std::string& old, const std::string& with) {
  std::string bytes = contents_of(path);
  write_file(path, bytes.replace(bytes.find(old), old.size(), with));
}

void put_copy_in_place(const std::string& path) {
  fs::copy_file(path, path + ".copy");
  fs::rename(path + ".copy", path);
}

const std::vector<Meddling> meddlings{
    {"removed", "was removed", [](const auto& path) { fs::remove(path); }},
    {"cut", "was cut back",
     [](const auto& path) { fs::resize_file(path, fs::file_size(path) - 8); }},
    {"relabelled", "was changed",
     [](const auto& path) { overwrite_in_place(path, "long_name", "Long_name"); }},
    {"copied", "was replaced", put_copy_in_place},
};

// The file is open from its second record on. Until then, an exact copy serves as well.
TEST(ChangedUnderTheWriter, IsNoticedAtTheNextRecordOrAtCloseAndLeftAlone) {
  for (const Meddling& meddling : meddlings) {
    for (const int records : {1, 3}) {
      for (const bool closes : {false, true}) {
        SCOPED_TRACE(meddling.name + " after " + std::to_string(records));
        const Scratch scratch;
        on_ranks(2, [&](MPI_Comm comm) {
          SmallRun run(comm, scratch.path(), "");
          run.take_steps(records);
          const std::string path = run.io.files().front();
          const auto remains = [&] { return fs::exists(path) ? contents_of(path) : "nothing"; };
          if (is_root()) meddling.change(path);
          const std::string left = is_root() ? remains() : "";
          const auto error = error_of([&] { closes ? run.io.close() : run.take_steps(1); });
          if (meddling.name == "copied" && records == 1) {
            EXPECT_FALSE(error);
            return;
          }
          EXPECT_TRUE(is_error(error, ErrorKind::io, {path, meddling.reported}));
          EXPECT_TRUE(!is_root() || remains() == left);
        });
      }
    }
  }
}

TEST(ChangedUnderTheWriter, IsNoticedBeforeAContinueRunsFirstRecord) {
  const Scratch scratch;
  on_ranks(2, [&](MPI_Comm comm) {
    SmallRun first(comm, scratch.path(), "");
    first.take_steps(2);
    first.io.write_restart();
    first.io.close();
    const std::string path = first.io.files().front();
    SmallRun second(comm, scratch.path(), resume);
    if (is_root()) fs::resize_file(path, fs::file_size(path) - 8);
    EXPECT_TRUE(throws([&] { second.take_steps(1); }, ErrorKind::io, {path, "was cut back"}));
  });
}

}  // namespace
}  // namespace landio::test
