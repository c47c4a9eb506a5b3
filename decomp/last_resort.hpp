#pragma once

#include <cstdio>
#include <new>

#include "decomp/communicator.hpp"

namespace landio {

/// Runs a whole call of the host's. A rank that runs out of memory outside
/// Communicator::together cannot know where the others wait, so it tells the cause and aborts.
template <class Action>
auto or_abort(std::optional<MPI_Comm> comm, const LogSink& log, const Action& action) {
  try {
    return action();
  } catch (const std::bad_alloc&) {
    std::fprintf(stderr, "landio: error: %s\n", out_of_memory);
    try {
      if (log) log(Severity::error, out_of_memory);
    } catch (...) {  // NOLINT(bugprone-empty-catch): the sink may need memory too.
    }
    Communicator::abort(comm);
  }
}

}  // namespace landio
