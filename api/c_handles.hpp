#pragma once

#include <optional>
#include <string>
#include <vector>

#include "landio/landio.h"
#include "landio/landio.hpp"
#include "recorder/session.hpp"

// What the C interface's handles hold, and the two ways in which a C call runs C++.

struct landio_error {  // NOLINT(readability-identifier-naming)
  landio::Error cause;
};

struct landio_recorder {  // NOLINT(readability-identifier-naming)
  landio::Recorder recorder;
  std::vector<std::string> files{};
  std::vector<const char*> file_list{};
  std::optional<std::string> attribute{};
};

/// For the Fortran module, whose compiled copies call it: as fixed as landio.h.
extern "C" void landio_keep_mistake(landio_recorder* io, const char* message);

namespace landio {

/// Lets mistakes that only C can make, such as a bad struct_size, take the way of all others.
class CAccess {
 public:
  static Session& session_of(landio_recorder& io);
};

}  // namespace landio

namespace landio::c {

/// Turns `failure` into a status, and a handle for the caller.
landio_status reported(const std::optional<Error>& failure, landio_error** error) noexcept;

/// Throws a usage error if `io` is null.
landio_recorder& existing(landio_recorder* io);

template <class Action>
landio_status status_of(std::optional<MPI_Comm> comm, landio_error** error,
                        Action action) noexcept {
  return or_abort(comm, {}, [&] { return reported(attempt(std::ref(action)), error); });
}

/// Runs `action(recorder)`, which does not communicate, and keeps what it throws.
template <class Action>
void locally(landio_recorder* io, Action action) noexcept {
  if (io == nullptr) return;
  auto call = [&] { action(io->recorder); };
  CAccess::session_of(*io).keep_mistake(attempt_alone(std::ref(call)));
}

/// The same for an action with a result, which is `otherwise` after a mistake.
template <class Result, class Action>
Result asked(landio_recorder* io, Result otherwise, Action action) noexcept {
  locally(io, [&](Recorder& recorder) { otherwise = std::invoke(action, recorder); });
  return otherwise;
}

/// Runs `action(recorder)` and reports what it throws.
template <class Action>
landio_status collectively(landio_recorder* io, landio_error** error, Action action) noexcept {
  std::optional<MPI_Comm> comm;
  if (io != nullptr) comm = CAccess::session_of(*io).comm().handle();
  return status_of(comm, error, [&] { action(existing(io).recorder); });
}

}  // namespace landio::c
