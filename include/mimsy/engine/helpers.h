// Helper threads: starting and stopping them, and waiting for each other.
#pragma once

#include <condition_variable>
#include <thread>

#include "mimsy/engine/context.h"
#include "mimsy/jobs.h"

namespace mimsy::engine {

class Helpers {
 public:
  explicit Helpers(ThreadPolicy* policy) : policy_(policy) {}
  Helpers(const Helpers&) = delete;
  ~Helpers() { stop(); }

  // Starts as many as the policy gives for so much work. Each runs `help`, which must not throw,
  // and in which check_interrupt() throws once they must stop.
  void start(Clock::duration work, const std::function<void()>& help);
  // Both wait for the threads to end. After stop(), it is left to an abort to release their slots.
  void dismiss();
  void stop();

  size_t size() const { return threads_.size(); }
  bool must_stop() const { return must_stop_; }

  // The lock guards whatever the threads share. A change that one may be waiting for is announced.
  std::unique_lock<std::mutex> lock() { return std::unique_lock(mutex_); }
  template <class Change>
  void announce(Change change) {
    const auto held = lock();
    change();
    ++changes_;
    has_changed_.notify_all();
  }
  size_t changes() const { return changes_; }
  // Returns once there have been more changes than that, or after a moment.
  void wait_for_change(size_t seen);

 private:
  ThreadPolicy* policy_;
  std::vector<std::thread> threads_;
  std::mutex mutex_;
  std::condition_variable has_changed_;
  std::atomic<size_t> changes_ = 0;
  std::atomic<bool> must_stop_ = false;
};

// Times the first job, and takes on helpers if the others are worth it. `policy` may be null.
RunJobs jobs_with_helpers(ThreadPolicy* policy);

// For a process that is about to exit without unwinding its stack.
void stop_all_helpers();

}  // namespace mimsy::engine
