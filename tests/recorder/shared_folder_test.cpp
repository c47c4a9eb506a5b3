#include <fcntl.h>
#include <linux/capability.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <array>
#include <filesystem>
#include <thread>

#include "core/files.hpp"
#include "restart/seal/verify.hpp"
#include "tests/recorder/counter.hpp"

// What else a job may find in its folder: other jobs, other cases, and files it may not change.
namespace landio::test {
namespace {

// While it lives, permissions bind root too.
class WithoutPrivileges {
 public:
  WithoutPrivileges() {
    syscall(SYS_capget, &header_, before_.data());
    auto reduced = before_;
    reduced[0].effective &= ~(CAP_TO_MASK(CAP_DAC_OVERRIDE) | CAP_TO_MASK(CAP_DAC_READ_SEARCH));
    EXPECT_EQ(syscall(SYS_capset, &header_, reduced.data()), 0);
  }
  WithoutPrivileges(const WithoutPrivileges&) = delete;
  WithoutPrivileges& operator=(const WithoutPrivileges&) = delete;
  ~WithoutPrivileges() { syscall(SYS_capset, &header_, before_.data()); }

 private:
  __user_cap_header_struct header_{_LINUX_CAPABILITY_VERSION_3, 0};
  std::array<__user_cap_data_struct, 2> before_{};
};

// For the rest of this thread's life, the kernel answers as NFS does without its lock daemon.
void refuse_locks() {
  std::array<sock_filter, 6> rules{{
      {BPF_LD | BPF_W | BPF_ABS, 0, 0, offsetof(seccomp_data, nr)},
      {BPF_JMP | BPF_JEQ, 0, 3, SYS_fcntl},
      {BPF_LD | BPF_W | BPF_ABS, 0, 0, offsetof(seccomp_data, args) + sizeof(std::uint64_t)},
      {BPF_JMP | BPF_JEQ, 0, 1, F_OFD_SETLK},
      {BPF_RET, 0, 0, SECCOMP_RET_ERRNO | ENOLCK},
      {BPF_RET, 0, 0, SECCOMP_RET_ALLOW},
  }};
  const sock_fprog program{rules.size(), rules.data()};
  prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0);
  EXPECT_EQ(prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &program), 0);
}

using SharedFolder = Jobs;

TEST_F(SharedFolder, ASecondJobOfTheCaseIsRefusedAndOthersAreNot) {
  job(hourly, saving({1}));
  on_root([&] { write_file(scratch / "case.elm.lock", std::string(99, '?')); });  // As if killed.
  on_ranks(2, [&](MPI_Comm comm) {
    Counter first(comm, scratch.path(), resume + hourly);
    first.io.start();
    first.run(2);
    int owner = getpid();
    MPI_Bcast(&owner, 1, MPI_INT, 0, comm);
    for (const char* start : {"start_type: continue\n", "overwrite: true\n"}) {
      Counter second(comm, scratch.path(), start + hourly);
      EXPECT_TRUE(throws([&] { second.io.start(); }, ErrorKind::io,
                         {"another job", "process " + std::to_string(owner) + " on "}));
    }
    for (const char* other : {"caseid: b\n", "inst_suffix: _0002\n"}) {
      Counter(comm, scratch.path(), other).io.start();
    }
    first.run(1);
    first.io.close();
  });
  on_root([&] {
    EXPECT_EQ(NetcdfFile(history).values("X"), (Values{1, 2, 3, 4}));
    EXPECT_EQ(names_in(scratch.path(), "lock"), Words{});
  });
}

TEST_F(SharedFolder, OfTwoStartupsAtOnceOneRuns) {
  on_ranks(2, [&](MPI_Comm comm) {
    Counter model(MPI_COMM_SELF, scratch / "new", "");
    int refused = error_of([&] { model.io.start(); }) ? 1 : 0;
    MPI_Allreduce(MPI_IN_PLACE, &refused, 1, MPI_INT, MPI_SUM, comm);
    EXPECT_EQ(refused, 1);
  });
}

TEST_F(SharedFolder, WithoutLocksTheLaterJobGoesOnAndTheEarlierStops) {
  job(hourly, saving({1}));
  on_root([&] {
    std::thread([&] {
      refuse_locks();
      Counter first(MPI_COMM_SELF, scratch.path(), resume + hourly);
      first.io.start();
      first.run(3);
      Counter refused(MPI_COMM_SELF, scratch.path(), hourly);
      EXPECT_TRUE(throws([&] { refused.io.start(); }, ErrorKind::config, {"overwrite"}));
      first.run(1);
      Counter second(MPI_COMM_SELF, scratch.path(), resume + hourly);
      second.io.start();
      second.run(1);
      EXPECT_TRUE(throws([&] { first.run(1); }, ErrorKind::io, {"another job", "case.elm.lock"}));
      second.run_and_save(1);
      second.io.close();
    }).join();
    EXPECT_EQ(NetcdfFile(history).values("X"), (Values{1, 2, 3}));
    EXPECT_EQ(NetcdfFile(scratch / ("case.elm.waiting.1/" + base_name(history))).values("X"),
              (Values{1, 2, 3, 4, 5}));
  });
}

TEST_F(SharedFolder, AJobGoesOnIfItsLockIsOnlyRemoved) {
  job(hourly, [&](Counter& model) {
    std::filesystem::remove(scratch / "case.elm.lock");
    model.run_and_save(2);
  });
  expect_to_resume(hourly, 2);
}

TEST_F(SharedFolder, CasesThatShareAPointerAreWarnedAndBothContinue) {
  job("caseid: a\n", saving({1}));
  expect_logged(job("caseid: b\n", saving({2})), {"rpointer.lnd", "a.elm", "rpntfil"});
  job(resume + "caseid: a\n", saving({3}));
  expect_to_resume("caseid: b\n", 2);
  expect_to_resume("caseid: a\n", 3);
  on_root([&] {
    EXPECT_EQ(names_in(scratch.path(), "rpointer"), Words{"rpointer.lnd"});
    std::filesystem::rename(scratch / "b.elm.pointer.lnd", scratch / "rpointer.lnd.b.elm");
  });
  expect_to_resume("caseid: b\n", 2);  // From the name that 1.1.0 gave it.
  expect_to_resume("caseid: a\n", 3);
  on_root([&] {
    EXPECT_EQ(names_in(scratch.path(), "rpointer"), Words{"rpointer.lnd"});
    std::filesystem::remove(scratch / "b.elm.pointer.lnd");
  });
  expect_refused(resume + "caseid: b\n", ErrorKind::config, {"b.elm.r.2000-01-01-07200.nc"});
}

TEST_F(SharedFolder, TheGuardSeesLaterRecordsInAnEarlierFile) {
  job(hourly + "hist_deflate: 1\n", [](Counter& model) {
    model.run_and_save(3);
    model.run(2);
  });
  const std::string branch = hourly + "start_type: branch\nbrnch_retain_casename: true\nnrevsn: " +
                             scratch / "case.elm.r.2000-01-01-10800.nc\n";
  expect_refused(branch, ErrorKind::config, {history, "overwrite"});
  job(branch + "overwrite: true\n", [](Counter& model) { model.run(1); });
  on_root([&] { EXPECT_EQ(NetcdfFile(history).values("X"), (Values{1, 2, 3})); });
}

TEST_F(SharedFolder, ATapeThatComesBackDoesNotRepeatAnAbandonedJobsRecords) {
  const std::string second_tape = "hist_fincl2: [X]\nhist_nhtfrq(2): 1\n";
  job("", saving({1}));
  job(resume + second_tape, [](Counter& model) { model.run(3); });
  job(resume, saving({2}));
  job(resume + second_tape, saving({4}));
  on_root([&] {
    EXPECT_EQ(names_in(scratch.path(), ".h1."), Words{"case.elm.h1.2000-01-01-10800.nc"});
    EXPECT_EQ(NetcdfFile(scratch / "case.elm.h1.2000-01-01-10800.nc").values("X"), (Values{3, 4}));
  });
}

TEST_F(SharedFolder, WhatIsReadOnlyIsRefusedAtTheStart) {
  namespace fs = std::filesystem;
  const std::string config = hourly + "rpntdir: " + scratch / "pointers\n";
  job(config, saving({1}));
  const WithoutPrivileges ordinary_user;
  for (const std::string& path : {scratch.path(), scratch / "pointers", history}) {
    on_root([&] {
      write_file(scratch / "case.elm.lock", "");
      fs::permissions(path, fs::perms::owner_write, fs::perm_options::remove);
    });
    expect_refused(resume + config, ErrorKind::io, {path, "Permission denied"});
    on_root([&] { fs::permissions(path, fs::perms::owner_write, fs::perm_options::add); });
  }
}

TEST_F(SharedFolder, AFolderThatCannotBeListedIsNotTakenForEmpty) {
  namespace fs = std::filesystem;
  job(hourly, saving({1}));
  const WithoutPrivileges ordinary_user;
  on_root([&] { fs::permissions(scratch.path(), fs::perms::owner_write | fs::perms::owner_exec); });
  expect_refused(hourly, ErrorKind::io, {"cannot list", "Permission denied"});
  on_root([&] { fs::permissions(scratch.path(), fs::perms::owner_all); });
}

TEST_F(SharedFolder, VerifyNoticesEmptyRecords) {
  std::vector<std::size_t> ends;
  job(hourly, [&](Counter& model) {
    for (int record = 0; record < 3; ++record) {
      model.run_and_save(1);
      ends.push_back(std::filesystem::file_size(history));
    }
  });
  on_root([&] {
    verify_pointer(scratch / "rpointer.lnd");
    const std::size_t length = ends[1] - ends[0];
    write_file(history, contents_of(history).replace(ends[0], length, length, '\0'));
    const Words words{history, "1 empty record"};
    EXPECT_TRUE(
        throws([&] { verify_pointer(scratch / "rpointer.lnd"); }, ErrorKind::bad_file, words));
    EXPECT_TRUE(throws([&] { verify_restart_file(history); }, ErrorKind::bad_file, words));
  });
}

TEST_F(SharedFolder, AFileOfAnotherKindIsCalledWhatItIs) {
  job(hourly, saving({1}));
  for (const char* start : {"finidat: ", "start_type: branch\nnrevsn: "}) {
    const std::string config = "caseid: b\n" + std::string(start);
    expect_refused(config + history + "\n", ErrorKind::bad_file, {"is a history file"});
    expect_refused(config + scratch / "case.elm.rh0.2000-01-01-03600.nc\n", ErrorKind::bad_file,
                   {"is a history restart"});
  }
  on_root([&] {
    EXPECT_TRUE(
        throws([&] { verify_restart_file(history); }, ErrorKind::bad_file, {"is a history file"}));
    const std::string restart = only_file(scratch.path(), ".r.");
    {
      const NetcdfFile file(restart, NC_WRITE);
      nc_check(nc_redef(file.id()));
      for (const auto& name : file.attributes("")) {
        if (name.starts_with("landio_")) nc_check(nc_del_att(file.id(), NC_GLOBAL, name.c_str()));
      }
      for (const auto& name : file.variables())
        nc_check(nc_del_att(file.id(), file.id(name), "checksum"));
    }
    EXPECT_TRUE(throws([&] { verify_restart_file(restart); }, ErrorKind::bad_file,
                       {"is a restart of the model's own"}));
  });
}

}  // namespace
}  // namespace landio::test
