// Helper threads.
#include "mimsy/engine/helpers.h"

#include <csignal>

#include "mimsy/interrupt.h"

namespace mimsy::engine {
namespace {

// It is never destroyed, since it is needed while the process exits.
auto& running_helpers = *new std::set<Helpers*>();

// The pool of the last helper to end, for the next to start with. New memory would fault on each
// page.
Pool spare_pool;
std::mutex spare_pool_mutex;

void swap_with_spare_pool() {
  const std::lock_guard lock(spare_pool_mutex);
  std::swap(pool, spare_pool);
}

// Linux may queue a new thread behind its maker, and leave it there for longer than a query takes.
void move_to_another_core(std::thread& thread) {
  cpu_set_t usable;
  if (sched_getaffinity(0, sizeof usable, &usable) != 0 || CPU_COUNT(&usable) < 2) return;
  cpu_set_t others = usable;
  CPU_CLR(sched_getcpu(), &others);
  for (const cpu_set_t& cores : {others, usable})
    pthread_setaffinity_np(thread.native_handle(), sizeof cores, &cores);
}

void run_jobs(ThreadPolicy* policy, size_t count, const Job& job) {
  if (count == 0) return;
  const Clock::time_point start = Clock::now();
  job(0);
  std::atomic<size_t> next = 1;
  std::atomic<size_t> finished = 0;
  std::exception_ptr failure;
  const auto take_jobs = [&] {
    for (size_t number = next++; number < count; number = next++) job(number);
  };
  Helpers helpers(policy);
  if (count > 2) {
    helpers.start((Clock::now() - start) * (count - 1), [&] {
      try {
        take_jobs();
      } catch (...) {
        next = count;
        helpers.announce([&] { failure = std::current_exception(); });
      }
      helpers.announce([&] { ++finished; });
    });
  }
  take_jobs();
  for (size_t seen = helpers.changes(); finished < helpers.size(); seen = helpers.changes()) {
    check_interrupt();
    helpers.wait_for_change(seen);
  }
  helpers.dismiss();
  if (failure) std::rethrow_exception(failure);
}

}  // namespace

void Helpers::start(Clock::duration work, const std::function<void()>& help) {
  const size_t count = policy_ != nullptr ? policy_->reserve(work) : 0;
  if (count == 0) return;
  const auto run = [this, help] {
    thread_local const std::atomic<bool>* must_stop = &must_stop_;
    is_helper_thread = true;
    check_interrupt = [] {
      if (*must_stop) throw NeedsMainThread();
    };
    swap_with_spare_pool();
    help();
    swap_with_spare_pool();
    pool.close();
  };
  threads_.reserve(count);
  running_helpers.insert(this);
  // A thread starts with its maker's signal mask, and PostgreSQL's handlers must not run on a
  // helper.
  sigset_t all;
  sigset_t usual;
  sigfillset(&all);
  pthread_sigmask(SIG_SETMASK, &all, &usual);
  try {
    while (threads_.size() < count) move_to_another_core(threads_.emplace_back(run));
  } catch (const std::exception&) {
    // The system has no more threads to give, so the work makes do with those that it has.
    if (threads_.empty()) running_helpers.erase(this);
  }
  pthread_sigmask(SIG_SETMASK, &usual, nullptr);
  if (threads_.empty()) policy_->release();
}

void Helpers::stop() {
  if (threads_.empty()) return;
  announce([&] { must_stop_ = true; });
  for (std::thread& thread : std::exchange(threads_, {})) thread.join();
  running_helpers.erase(this);
}

void Helpers::dismiss() {
  if (threads_.empty()) return;
  stop();
  policy_->release();
}

// Waking a thread takes about as long as a portion does, so it is worth staying awake for a moment,
// though the client may have the core meanwhile. The sleep is short because a cancel does not end
// it.
void Helpers::wait_for_change(size_t seen) {
  const auto has_changed = [&] { return changes_ != seen; };
  for (const auto until = Clock::now() + std::chrono::microseconds(200); Clock::now() < until;) {
    if (has_changed()) return;
    std::this_thread::yield();
  }
  auto held = lock();
  has_changed_.wait_for(held, std::chrono::milliseconds(10), has_changed);
}

RunJobs jobs_with_helpers(ThreadPolicy* policy) { return std::bind_front(run_jobs, policy); }

void stop_all_helpers() {
  while (!running_helpers.empty()) (*running_helpers.begin())->stop();
}

}  // namespace mimsy::engine
