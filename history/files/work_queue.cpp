#include "history/files/work_queue.hpp"

#include <utility>

#include "core/no_traps.hpp"
#include "decomp/communicator.hpp"

namespace landio {

WorkQueue::WorkQueue(bool in_background) {
  if (!in_background) return;
  thread_ = std::thread([this] {
    const NoTraps no_traps;
    std::unique_lock lock(mutex_);
    while (true) {
      changed_.wait(lock, [this] { return stopping_ || !waiting_.empty(); });
      if (waiting_.empty()) return;
      run_next(lock);
    }
  });
}

WorkQueue::~WorkQueue() {
  if (!thread_.joinable()) return;
  {
    const std::lock_guard lock(mutex_);
    stopping_ = true;
  }
  changed_.notify_all();
  thread_.join();
}

void WorkQueue::run_next(std::unique_lock<std::mutex>& lock) {
  Job job = std::move(waiting_.front());
  if (!error_) {
    lock.unlock();
    auto error = attempt(job.work);
    lock.lock();
    error_ = std::move(error);
  }
  if (!error_) done_.push_back(std::move(job.then));
  waiting_.pop_front();
  changed_.notify_all();
}

void WorkQueue::submit(std::function<void()> work, std::function<void()> then) {
  std::unique_lock lock(mutex_);
  changed_.wait(lock, [this] { return waiting_.size() < capacity; });
  waiting_.push_back({std::move(work), std::move(then)});
  if (!thread_.joinable()) run_next(lock);
  changed_.notify_all();
}

void WorkQueue::wait_until_idle() {
  std::unique_lock lock(mutex_);
  changed_.wait(lock, [this] { return waiting_.empty(); });
}

void WorkQueue::collect() {
  std::unique_lock lock(mutex_);
  const auto done = std::exchange(done_, {});
  const auto error = error_;
  lock.unlock();
  for (const auto& then : done) then();
  if (error) throw Error(*error);
}

}  // namespace landio
