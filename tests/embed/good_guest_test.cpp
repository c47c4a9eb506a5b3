#include <gmock/gmock.h>

#include <array>
#include <filesystem>
#include <map>

#include "landio/landio.hpp"
#include "tests/support/ranks.hpp"
#include "tests/support/scratch.hpp"

// Open MPI numbers a datatype only when asked, and the census counts by numbers.
extern "C" int MPI_Type_commit(MPI_Datatype* type) {
  static_cast<void>(MPI_Type_c2f(*type));
  return PMPI_Type_commit(type);
}

namespace landio::test {
namespace {

using Census = std::map<std::string, long>;

// MPI libraries reuse freed handles, so the highest of a fresh batch rises only if some were kept,
// however they were made, and also inside PnetCDF.
template <class Handle, class Make, class Number>
long highest_fresh_handle(Make make, Number number, int (*release)(Handle*)) {
  std::array<Handle, 24> handles{};
  long highest = 0;
  for (auto& handle : handles) {
    make(&handle);
    highest = std::max<long>(highest, static_cast<std::uint32_t>(number(handle)));
  }
  for (auto& handle : handles) release(&handle);
  return highest;
}

void make_group(MPI_Group* made) {
  MPI_Group world = MPI_GROUP_NULL;
  MPI_Comm_group(MPI_COMM_WORLD, &world);
  const int first = 0;
  MPI_Group_incl(world, 1, &first, made);
  MPI_Group_free(&world);
}

Census census() {
  using std::filesystem::directory_iterator;
  return {
      {"descriptors", std::distance(directory_iterator("/proc/self/fd"), {})},
      {"threads", std::distance(directory_iterator("/proc/self/task"), {})},
      {"communicators",
       highest_fresh_handle([](MPI_Comm* made) { MPI_Comm_dup(MPI_COMM_SELF, made); },
                            [](MPI_Comm made) { return MPI_Comm_c2f(made); }, MPI_Comm_free)},
      {"groups",
       highest_fresh_handle(
           make_group, [](MPI_Group made) { return MPI_Group_c2f(made); }, MPI_Group_free)},
      {"datatypes",
       highest_fresh_handle([](MPI_Datatype* made) { MPI_Type_contiguous(2, MPI_INT, made); },
                            [](MPI_Datatype made) { return MPI_Type_c2f(made); }, MPI_Type_free)},
      {"infos",
       highest_fresh_handle(
           MPI_Info_create, [](MPI_Info made) { return MPI_Info_c2f(made); }, MPI_Info_free)},
  };
}

struct Guest {
  Guest(MPI_Comm comm, const std::string& folder, const std::string& keys, LogSink log)
      : io(comm, Config::from_text("{hist_nhtfrq: 1, output_dir: " + folder + ", " + keys + "}"),
           {}, std::move(log)) {
    const std::array<double, 2> axis{0, 10};
    const auto ids = io.deal_cells(2);
    values.resize(ids.size(), 1);
    io.set_grid({.lat = axis, .lon = axis, .ids = ids});
    io.add_field("T", Level::gridcell, values);
    io.add_state("T", Level::gridcell, values);
  }

  std::vector<double> values;
  Recorder io;
};

void ignore_message(Severity /*severity*/, std::string_view /*message*/) {}

// Every cycle writes a record. Some also restart, continue, write from a thread, or fail.
void open_and_close(MPI_Comm comm, const std::string& folder, int cycle) {
  const int turn = cycle % 7;
  std::string keys = turn == 1 ? "start_type: continue" : "overwrite: true";
  if (turn == 2) keys += ", hist_fincl1: [ABSENT]";
  if (turn == 3) keys += ", pio_async: true";
  if (turn == 4) keys += ", hist_deflate: 1";
  Guest guest(comm, folder, keys, ignore_message);
  if (turn == 2) {
    EXPECT_THROW(guest.io.start(), Error);
    return;
  }
  guest.io.start();
  guest.io.step(guest.io.nstep() + 1);
  if (turn == 0) guest.io.write_restart();
  if (cycle % 2 == 0) guest.io.close();
}

TEST(GoodGuest, LeaksNoHandleOverManyCycles) {
  const Scratch scratch;
  on_ranks(2, [&](MPI_Comm comm) {
    // The libraries keep some things from their first use.
    for (int cycle = 0; cycle < 7; ++cycle) open_and_close(comm, scratch.path(), cycle);
    const Census before = census();
    for (int cycle = 0; cycle < 140; ++cycle) open_and_close(comm, scratch.path(), cycle);
    EXPECT_EQ(census(), before);
  });
}

TEST(GoodGuest, CensusSeesALeak) {
  const Census before = census();
  std::array<MPI_Comm, 20> comms{};
  std::array<MPI_Datatype, 20> types{};
  std::array<MPI_Info, 20> infos{};
  std::array<MPI_Group, 20> groups{};
  for (auto& comm : comms) MPI_Comm_dup(MPI_COMM_SELF, &comm);
  for (auto& info : infos) MPI_Info_create(&info);
  for (auto& type : types) {
    MPI_Type_contiguous(2, MPI_INT, &type);
    MPI_Type_commit(&type);
  }
  for (auto& group : groups) make_group(&group);
  const Census after = census();
  for (const char* kind : {"communicators", "datatypes", "infos", "groups"}) {
    EXPECT_GT(after.at(kind), before.at(kind)) << kind;
  }
  for (auto& info : infos) MPI_Info_free(&info);
  for (auto& group : groups) MPI_Group_free(&group);
  for (auto& comm : comms) MPI_Comm_free(&comm);
  for (auto& type : types) MPI_Type_free(&type);
}

TEST(GoodGuest, PrintsOnlyThroughTheSinkOnRankZero) {
  const Scratch scratch;
  std::vector<Severity> heard;
  testing::internal::CaptureStdout();
  testing::internal::CaptureStderr();
  {
    Guest guest(MPI_COMM_WORLD, scratch.path(), "hist_type1d_pertape: GRID",
                [&](Severity severity, std::string_view) { heard.push_back(severity); });
    guest.io.start();
    guest.io.step(1);
    guest.io.write_restart();
  }
  const std::string printed = testing::internal::GetCapturedStdout();
  EXPECT_EQ(printed + testing::internal::GetCapturedStderr(), "");
  if (is_root()) {
    EXPECT_THAT(heard, testing::Contains(Severity::warning));
  } else {
    EXPECT_THAT(heard, testing::IsEmpty());
  }
}

TEST(GoodGuest, LeavesTheHostsCommunicatorAlone) {
  const Scratch scratch;
  MPI_Comm host = MPI_COMM_NULL;
  MPI_Comm_dup(MPI_COMM_WORLD, &host);
  MPI_Comm_set_errhandler(host, MPI_ERRORS_RETURN);
  std::array<char, 4096> inbox{};
  MPI_Request anything = MPI_REQUEST_NULL;
  MPI_Irecv(inbox.data(), inbox.size(), MPI_CHAR, MPI_ANY_SOURCE, MPI_ANY_TAG, host, &anything);

  Guest guest(host, scratch.path(), "", ignore_message);
  guest.io.start();
  guest.io.step(1);

  int received = 0;
  MPI_Test(&anything, &received, MPI_STATUS_IGNORE);
  ASSERT_EQ(received, 0);
  MPI_Cancel(&anything);
  MPI_Wait(&anything, MPI_STATUS_IGNORE);
  MPI_Errhandler handler = MPI_ERRHANDLER_NULL;
  MPI_Comm_get_errhandler(host, &handler);
  EXPECT_EQ(handler, MPI_ERRORS_RETURN);
  MPI_Errhandler_free(&handler);

  MPI_Comm_free(&host);
  guest.io.step(2);
  guest.io.close();
  EXPECT_EQ(guest.io.nstep(), 2);
}

}  // namespace
}  // namespace landio::test
