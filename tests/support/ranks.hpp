#pragma once

#include <mpi.h>

#include <functional>
#include <string>

// One launch serves every rank count: a test runs each job on the first ranks of the world while
// the others sleep. Without MPI the world is one rank.
namespace landio::test {

int rank_in(MPI_Comm comm);
int ranks_in(MPI_Comm comm);
int world_size();
bool is_root();

/// A barrier that sleeps, so that waiting ranks leave the cores to the working ones.
void wait_for_world();
/// Collective. `text` must have the same length on all ranks.
void share_from_root(std::string& text);

/// Collective. Runs `job` on the first `ranks` ranks. What it throws fails the test.
void on_ranks(int ranks, const std::function<void(MPI_Comm)>& job);
/// Collective. For checking and changing files between jobs.
void on_root(const std::function<void()>& job);

}  // namespace landio::test
