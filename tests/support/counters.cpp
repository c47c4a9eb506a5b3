#include "tests/support/counters.hpp"

#include <malloc.h>
#include <mpi.h>

#include <algorithm>
#include <atomic>
#include <cstdlib>
#include <new>

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types.
namespace {

using Counter = std::atomic<std::int64_t>;
Counter broadcasts, collectives, messages, message_bytes, receives, file_writes, largest_write;
Counter held_bytes, held_at_reset, most_held, allocated_bytes, sparse_exchanges, broadcast_bytes;

std::int64_t bytes_in(int count, MPI_Datatype type) {
  MPI_Count size = 0;
  if (count > 0) PMPI_Type_size_x(type, &size);
  return size * count;
}

void count_message(int count, MPI_Datatype type) {
  ++messages;
  message_bytes += bytes_in(count, type);
}

void count_write(int count, MPI_Datatype type) {
  ++file_writes;
  largest_write = std::max<std::int64_t>(largest_write, bytes_in(count, type));
}

}  // namespace

// Each wrapper names its parameters a, b, c ...; P<n> declares n of them and A<n> passes them on.
#define P1(A) A a
#define P2(A, B) P1(A), B b
#define P3(A, B, C) P2(A, B), C c
#define P4(A, B, C, D) P3(A, B, C), D d
#define P5(A, B, C, D, E) P4(A, B, C, D), E e
#define P6(A, B, C, D, E, F) P5(A, B, C, D, E), F f
#define P7(A, B, C, D, E, F, G) P6(A, B, C, D, E, F), G g
#define P8(A, B, C, D, E, F, G, H) P7(A, B, C, D, E, F, G), H h
#define P9(A, B, C, D, E, F, G, H, I) P8(A, B, C, D, E, F, G, H), I i
#define P10(A, B, C, D, E, F, G, H, I, J) P9(A, B, C, D, E, F, G, H, I), J j
#define A1 a
#define A2 A1, b
#define A3 A2, c
#define A4 A3, d
#define A5 A4, e
#define A6 A5, f
#define A7 A6, g
#define A8 A7, h
#define A9 A8, i
#define A10 A9, j
#define WRAP(action, name, n, ...)               \
  extern "C" int MPI_##name(P##n(__VA_ARGS__)) { \
    action;                                      \
    return PMPI_##name(A##n);                    \
  }
// A collective of n parameters and its nonblocking twin of m.
#define WRAP_BOTH(action, name, twin, n, m, ...) \
  WRAP(action, name, n, __VA_ARGS__)             \
  WRAP(action, twin, m, __VA_ARGS__, MPI_Request*)

// NOLINTEND(bugprone-macro-parentheses)

using In = const void*;
using Out = void*;
using Ints = const int*;
using Type = MPI_Datatype;
using Comm = MPI_Comm;

WRAP_BOTH((++broadcasts, broadcast_bytes += bytes_in(b, c)), Bcast, Ibcast, 5, 6, Out, int, Type,
          int, Comm)
WRAP(++collectives, Barrier, 1, Comm)
WRAP((++collectives, ++sparse_exchanges), Ibarrier, 2, Comm, MPI_Request*)
WRAP_BOTH(++collectives, Allreduce, Iallreduce, 6, 7, In, Out, int, Type, MPI_Op, Comm)
WRAP_BOTH(++collectives, Reduce, Ireduce, 7, 8, In, Out, int, Type, MPI_Op, int, Comm)
WRAP_BOTH(++collectives, Scan, Iscan, 6, 7, In, Out, int, Type, MPI_Op, Comm)
WRAP_BOTH(++collectives, Exscan, Iexscan, 6, 7, In, Out, int, Type, MPI_Op, Comm)
WRAP_BOTH(++collectives, Reduce_scatter, Ireduce_scatter, 6, 7, In, Out, Ints, Type, MPI_Op, Comm)
WRAP_BOTH(++collectives, Reduce_scatter_block, Ireduce_scatter_block, 6, 7, In, Out, int, Type,
          MPI_Op, Comm)
WRAP_BOTH(++collectives, Gather, Igather, 8, 9, In, int, Type, Out, int, Type, int, Comm)
WRAP_BOTH(++collectives, Scatter, Iscatter, 8, 9, In, int, Type, Out, int, Type, int, Comm)
WRAP_BOTH(++collectives, Gatherv, Igatherv, 9, 10, In, int, Type, Out, Ints, Ints, Type, int, Comm)
WRAP_BOTH(++collectives, Scatterv, Iscatterv, 9, 10, In, Ints, Ints, Type, Out, int, Type, int,
          Comm)
WRAP_BOTH(++collectives, Allgather, Iallgather, 7, 8, In, int, Type, Out, int, Type, Comm)
WRAP_BOTH(++collectives, Allgatherv, Iallgatherv, 8, 9, In, int, Type, Out, Ints, Ints, Type, Comm)
WRAP_BOTH(++collectives, Alltoall, Ialltoall, 7, 8, In, int, Type, Out, int, Type, Comm)
WRAP_BOTH(++collectives, Alltoallv, Ialltoallv, 9, 10, In, Ints, Ints, Type, Out, Ints, Ints, Type,
          Comm)
WRAP_BOTH(++collectives, Alltoallw, Ialltoallw, 9, 10, In, Ints, Ints, const Type*, Out, Ints, Ints,
          const Type*, Comm)
WRAP_BOTH(++collectives, Comm_dup, Comm_idup, 2, 3, Comm, Comm*)
WRAP(++collectives, Comm_split, 4, Comm, int, int, Comm*)
WRAP(++collectives, Comm_split_type, 5, Comm, int, int, MPI_Info, Comm*)
WRAP_BOTH(count_message(b, c), Send, Isend, 6, 7, In, int, Type, int, int, Comm)
WRAP_BOTH(count_message(b, c), Ssend, Issend, 6, 7, In, int, Type, int, int, Comm)
WRAP(++receives, Recv, 7, Out, int, Type, int, int, Comm, MPI_Status*)
WRAP(++receives, Irecv, 7, Out, int, Type, int, int, Comm, MPI_Request*)
WRAP(++receives, Mrecv, 5, Out, int, Type, MPI_Message*, MPI_Status*)
WRAP(count_write(c, d), File_write, 5, MPI_File, In, int, Type, MPI_Status*)
WRAP(count_write(c, d), File_write_all, 5, MPI_File, In, int, Type, MPI_Status*)
WRAP(count_write(d, e), File_write_at, 6, MPI_File, MPI_Offset, In, int, Type, MPI_Status*)
WRAP(count_write(d, e), File_write_at_all, 6, MPI_File, MPI_Offset, In, int, Type, MPI_Status*)

namespace {

void* counted(void* block) {
  if (block == nullptr) throw std::bad_alloc();
  const auto size = static_cast<std::int64_t>(malloc_usable_size(block));
  allocated_bytes += size;
  most_held = std::max<std::int64_t>(most_held, held_bytes += size);
  return block;
}

void release(void* block) {
  held_bytes -= static_cast<std::int64_t>(malloc_usable_size(block));
  std::free(block);
}

}  // namespace

void* operator new(std::size_t size) {
  return counted(std::malloc(size));
}
void* operator new[](std::size_t size) {
  return counted(std::malloc(size));
}
void* operator new(std::size_t size, const std::nothrow_t&) noexcept {
  return counted(std::malloc(size));
}
void operator delete(void* block) noexcept {
  release(block);
}
void operator delete[](void* block) noexcept {
  release(block);
}
void operator delete(void* block, std::size_t) noexcept {
  release(block);
}
void operator delete[](void* block, std::size_t) noexcept {
  release(block);
}

namespace landio::test {

Counts counts_so_far() {
  return {broadcasts,      collectives,      messages,       message_bytes,
          receives,        file_writes,      largest_write,  most_held - held_at_reset,
          allocated_bytes, sparse_exchanges, broadcast_bytes};
}

Counts counts_since(const Counts& earlier) {
  Counts counts = counts_so_far();
  for (const auto total :
       {&Counts::broadcasts, &Counts::collectives, &Counts::messages, &Counts::message_bytes,
        &Counts::receives, &Counts::file_writes, &Counts::allocated_bytes,
        &Counts::sparse_exchanges, &Counts::broadcast_bytes}) {
    counts.*total -= earlier.*total;
  }
  return counts;
}

void forget_largest_write() {
  largest_write = 0;
}

void forget_peak_bytes() {
  most_held = held_at_reset = held_bytes.load();
}

}  // namespace landio::test
