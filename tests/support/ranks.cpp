#include "tests/support/ranks.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <chrono>
#include <thread>

namespace landio::test {
namespace {

bool has_mpi() {
  int started = 0;
  MPI_Initialized(&started);
  return started != 0;
}

void sleep_until_done(MPI_Request& request) {
  using std::chrono::microseconds;
  for (microseconds nap{50};; nap = std::min(nap * 5 / 4, microseconds{4000})) {
    int done = 0;
    MPI_Test(&request, &done, MPI_STATUS_IGNORE);
    if (done != 0) return;
    std::this_thread::sleep_for(nap);
  }
}

// Only the members take part in making it.
MPI_Comm first_ranks(int ranks) {
  MPI_Group world = MPI_GROUP_NULL;
  MPI_Group members = MPI_GROUP_NULL;
  MPI_Comm_group(MPI_COMM_WORLD, &world);
  int range[1][3] = {{0, ranks - 1, 1}};
  MPI_Group_range_incl(world, 1, range, &members);
  MPI_Comm comm = MPI_COMM_NULL;
  MPI_Comm_create_group(MPI_COMM_WORLD, members, 0, &comm);
  MPI_Group_free(&members);
  MPI_Group_free(&world);
  return comm;
}

void fail_if_it_throws(const std::function<void()>& job) {
  try {
    job();
  } catch (const std::exception& error) {
    ADD_FAILURE() << "unexpected exception: " << error.what();
  }
}

}  // namespace

int rank_in(MPI_Comm comm) {
  int rank = 0;
  MPI_Comm_rank(comm, &rank);
  return rank;
}

int ranks_in(MPI_Comm comm) {
  int size = 0;
  MPI_Comm_size(comm, &size);
  return size;
}

int world_size() {
  return has_mpi() ? ranks_in(MPI_COMM_WORLD) : 1;
}

bool is_root() {
  return !has_mpi() || rank_in(MPI_COMM_WORLD) == 0;
}

void wait_for_world() {
  if (!has_mpi()) return;
  MPI_Request request = MPI_REQUEST_NULL;
  MPI_Ibarrier(MPI_COMM_WORLD, &request);
  sleep_until_done(request);
}

void share_from_root(std::string& text) {
  if (!has_mpi()) return;
  MPI_Request request = MPI_REQUEST_NULL;
  MPI_Ibcast(text.data(), static_cast<int>(text.size()), MPI_CHAR, 0, MPI_COMM_WORLD, &request);
  sleep_until_done(request);
}

void on_ranks(int ranks, const std::function<void(MPI_Comm)>& job) {
  ASSERT_LE(ranks, world_size()) << "launch this test on more ranks";
  if (rank_in(MPI_COMM_WORLD) < ranks) {
    MPI_Comm comm = first_ranks(ranks);
    fail_if_it_throws([&] { job(comm); });
    MPI_Comm_free(&comm);
  }
  wait_for_world();
}

void on_root(const std::function<void()>& job) {
  if (is_root()) fail_if_it_throws(job);
  wait_for_world();
}

}  // namespace landio::test
