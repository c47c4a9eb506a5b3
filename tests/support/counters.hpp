#pragma once

#include <cstdint>

// Linking counters.cpp replaces operator new, and puts MPI's profiling interface between MPI and
// both landio and PnetCDF.
namespace landio::test {

/// This rank's totals since the program began.
struct Counts {
  std::int64_t broadcasts = 0;
  std::int64_t collectives = 0;  ///< All others, blocking or not, and new communicators.
  std::int64_t messages = 0;     ///< Sent from point to point.
  std::int64_t message_bytes = 0;
  std::int64_t receives = 0;
  std::int64_t file_writes = 0;
  std::int64_t largest_write = 0;  ///< In bytes, since forget_largest_write().
  std::int64_t peak_bytes = 0;     ///< The most added by operator new since forget_peak_bytes().
  std::int64_t allocated_bytes = 0;
  std::int64_t sparse_exchanges = 0;  ///< Nonblocking barriers; building a plan ends with one.
  std::int64_t broadcast_bytes = 0;

  [[nodiscard]] std::int64_t calls() const {
    return broadcasts + collectives + messages + receives + file_writes;
  }
};

Counts counts_so_far();
/// Totals are differences; the two peaks are as they stand.
Counts counts_since(const Counts& earlier);
void forget_largest_write();
void forget_peak_bytes();

}  // namespace landio::test
