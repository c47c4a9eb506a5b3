#pragma once

#include "decomp/communicator.hpp"

// All of landio's calls of MPI, but for PnetCDF's store. Only Communicator makes them. A serial
// build has none, because mpi-serial lacks a fourth of them and a rank that is alone needs none.
namespace landio::mpi {

#ifdef LANDIO_SERIAL
inline constexpr bool is_built = false;
#else
inline constexpr bool is_built = true;
#endif

bool has_ended();
/// With nothing, it ends only this process.
void abort(std::optional<MPI_Comm> comm);

/// Throws a usage error unless MPI is running and `comm` is one of its communicators.
MPI_Comm duplicate(MPI_Comm comm);
MPI_Comm split(MPI_Comm comm, int group);
MPI_Comm split_by_node(MPI_Comm comm);
void release(MPI_Comm comm);
int rank_in(MPI_Comm comm);
int size_of(MPI_Comm comm);

/// In place, element by element. For std::int64_t, std::uint64_t and double.
template <class T>
void reduce(MPI_Comm comm, std::span<T> values, Communicator::Operation operation);
/// The least of all `value`s. A rank that has an `error` aborts the job if that takes too long.
void least_in_time(MPI_Comm comm, std::int64_t& value, const std::optional<Error>& error,
                   const ErrorTimeout& timeout);
void broadcast(MPI_Comm comm, std::span<char> bytes, int root);
/// Leaves rank 0's undefined.
void sum_over_lower_ranks(MPI_Comm comm, std::span<std::int64_t> values);
void gather_to_all(MPI_Comm comm, std::int64_t value, std::span<std::int64_t> all);
Communicator::ListsByRank deliver(MPI_Comm comm, const Communicator::ListsByRank& outgoing);
void exchange(MPI_Comm comm, std::span<const Message> sends, std::span<const Message> receives);

}  // namespace landio::mpi
