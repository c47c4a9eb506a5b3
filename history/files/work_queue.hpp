#pragma once

#include <condition_variable>
#include <deque>
#include <functional>
#include <mutex>
#include <optional>
#include <thread>

#include "landio/error.hpp"

namespace landio {

/// Runs jobs in order, either at once or on a thread of its own. After a job has failed, later
/// ones are dropped. Only the thread that made it may call it.
class WorkQueue {
 public:
  /// Jobs that may be waiting or running while the caller goes on.
  static constexpr std::size_t capacity = 2;

  explicit WorkQueue(bool in_background);
  WorkQueue(const WorkQueue&) = delete;
  WorkQueue& operator=(const WorkQueue&) = delete;
  /// Finishes the jobs first, since other ranks are counting on them.
  ~WorkQueue();

  /// Waits while the queue is full. `then` runs on the caller's thread, in a later collect(), if
  /// `work` succeeded.
  void submit(std::function<void()> work, std::function<void()> then);
  void wait_until_idle();
  /// Runs `then` of the jobs that are done, and throws the error of one that failed.
  void collect();

 private:
  struct Job {
    std::function<void()> work;
    std::function<void()> then;
  };
  void run_next(std::unique_lock<std::mutex>& lock);

  std::mutex mutex_;
  std::condition_variable changed_;
  std::deque<Job> waiting_;  ///< The first may be running.
  std::deque<std::function<void()>> done_;
  std::optional<Error> error_;
  bool stopping_ = false;
  std::thread thread_;
};

}  // namespace landio
