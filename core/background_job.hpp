#pragma once

#include <chrono>
#include <functional>
#include <future>
#include <optional>

#include "core/errors.hpp"
#include "core/no_traps.hpp"

namespace landio {

/// Work on a thread of its own, which must make no MPI call. The destructor waits for it.
class BackgroundJob {
 public:
  /// If the system gives no thread, wait() does the work.
  void start(std::function<void()> work) {
    result_ = std::async(std::launch::async | std::launch::deferred, [work = std::move(work)] {
      const NoTraps no_traps;
      return attempt_alone(work);
    });
  }

  [[nodiscard]] bool is_running() const {
    return result_.valid() &&
           result_.wait_for(std::chrono::seconds(0)) == std::future_status::timeout;
  }
  /// Returns what the work threw. Nothing if none was started.
  std::optional<Error> wait() { return result_.valid() ? result_.get() : std::nullopt; }

 private:
  std::future<std::optional<Error>> result_;
};

}  // namespace landio
