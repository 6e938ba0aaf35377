// Runs a pass on this server.
#include "mimsy/engine/local_run.h"

#include <condition_variable>
#include <csignal>
#include <thread>

#include "mimsy/interrupt.h"

namespace mimsy::engine {
namespace {

constexpr size_t kMostStocksInPortion = 16;
// Enough for the others to go on while the client has a thread's core.
constexpr size_t kPortionsPerThread = 16;
// After so many failures in a row, the pass must need something that only the main thread can do.
constexpr size_t kMostFailures = 16;

struct Portion {
  enum class State { kWaiting, kRunning, kFinished };

  size_t next;  // the first of its stocks that has not been worked out
  size_t end;
  Prefetched prefetched;
  State state = State::kWaiting;
  bool is_by_helper = false;
  size_t stocks_in_part = 0;
  std::unique_ptr<Sink> part = nullptr;
  std::vector<StepStatistics> statistics = {};
};

class LocalRun final : public PassRun {
 public:
  LocalRun(const Task& task, Sink& sink, PassStatistics& statistics)
      : task_(task), sink_(sink), statistics_(statistics), evaluator_(task) {}
  ~LocalRun() override { stop_helpers(); }

  bool advance(bool wants_all) override {
    check_interrupt();
    queue_portions();
    if (!portions_.empty()) {
      advance_portions();
      return true;
    }
    dismiss_helpers();
    if (next_ == task_.stocks.size()) return false;
    const Clock::time_point start = Clock::now();
    add_directly(next_++, nullptr);
    latest_time_ += Clock::now() - start;
    if (wants_all && task_.context.threads != nullptr && statistics_.helpers == 0)
      consider_helpers();
    return true;
  }

  void stop_helpers() {
    if (helpers_.empty()) return;
    announce([&] { must_stop_ = true; });
    for (std::thread& helper : std::exchange(helpers_, {})) helper.join();
    runs_with_helpers.erase(this);
  }

  // It is never destroyed, since it is needed while the process exits.
  static inline std::set<LocalRun*>& runs_with_helpers = *new std::set<LocalRun*>();

 private:
  void add_directly(size_t stock, const Prefetched* prefetched) {
    evaluator_.add_to(sink_, task_.stocks[stock], prefetched, statistics_.steps);
    ++statistics_.stocks;
  }

  // The first stock pays for opening the sources, and so says nothing of how long the others take.
  void consider_helpers() {
    const size_t timed = next_ - last_considered_;
    if (timed < std::min(last_considered_, size_t{256}) || next_ == task_.stocks.size()) return;
    const Clock::duration each = std::exchange(latest_time_, {}) / timed;
    const bool is_first = std::exchange(last_considered_, next_) == 0;
    const auto left = static_cast<ptrdiff_t>(task_.stocks.size() - next_);
    start_helpers(task_.context.threads->reserve(is_first ? Clock::duration{} : each * left));
  }

  // A thread starts with its maker's signal mask, and PostgreSQL's handlers must not run on a
  // helper.
  void start_helpers(size_t count) {
    if (count == 0) return;
    runs_with_helpers.insert(this);
    helpers_.reserve(count);
    sigset_t all;
    sigset_t usual;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &usual);
    try {
      while (helpers_.size() < count) helpers_.emplace_back([this] { help(); });
    } catch (const std::exception&) {
      // The system has no more threads to give, so the pass makes do with those that it has.
      if (helpers_.empty()) runs_with_helpers.erase(this);
    }
    pthread_sigmask(SIG_SETMASK, &usual, nullptr);
    statistics_.helpers = helpers_.size();
    if (helpers_.empty()) task_.context.threads->release();
  }

  void dismiss_helpers() {
    if (helpers_.empty()) return;
    stop_helpers();
    task_.context.threads->release();
  }

  void queue_portions() {
    const size_t count = task_.stocks.size();
    const size_t size = std::clamp<size_t>(count / 16, 1, kMostStocksInPortion);
    while (!helpers_.empty() && next_ < count &&
           portions_.size() < kPortionsPerThread * (helpers_.size() + 1)) {
      const size_t end = std::min(next_ + size, count);
      Portion portion{next_, end,
                      task_.context.market.prefetch({&task_.stocks[next_], end - next_})};
      announce([&] { portions_.push_back(std::move(portion)); });
      next_ = end;
    }
  }

  // The main thread gives the stocks that are due straight to the sink, which saves making a part.
  void advance_portions() {
    const size_t seen = changes_;
    const bool takes_part = helpers_.empty() || task_.context.threads->does_main_take_part();
    Portion& due = portions_.front();
    std::unique_lock lock(mutex_);
    if (due.state == Portion::State::kWaiting && takes_part) due.state = Portion::State::kFinished;
    const bool is_ready = due.state == Portion::State::kFinished;
    lock.unlock();
    if (is_ready) return finish(due);
    Portion* other = takes_part ? claim() : nullptr;
    if (other == nullptr) return wait_for_change(seen);
    try {
      work_out(*other, evaluator_);
    } catch (const NeedsMainThread&) {
      other->stocks_in_part = 0;
    }
    announce([&] { other->state = Portion::State::kFinished; });
  }

  void finish(Portion& due) {
    if (std::exchange(due.is_by_helper, false)) {
      statistics_.stocks_on_helpers += due.stocks_in_part;
      failures_ = due.stocks_in_part == 0 ? failures_ + 1 : 0;
      if (failures_ == kMostFailures) dismiss_helpers();
    }
    if (due.stocks_in_part != 0) {
      sink_.merge(*due.part);
      statistics_.stocks += due.stocks_in_part;
      due.next += std::exchange(due.stocks_in_part, 0);
      for (size_t i = 0; i < due.statistics.size(); ++i) statistics_.steps[i] += due.statistics[i];
    } else if (due.next < due.end) {
      add_directly(due.next++, &due.prefetched);
    }
    due.part.reset();
    if (due.next < due.end) return;
    due.prefetched.clear();
    const std::lock_guard lock(mutex_);
    portions_.pop_front();
  }

  Portion* claim() {
    const std::lock_guard lock(mutex_);
    const auto found = std::ranges::find(portions_, Portion::State::kWaiting, &Portion::state);
    if (found == portions_.end()) return nullptr;
    found->state = Portion::State::kRunning;
    return &*found;
  }

  // Parts wait in memory for their turn, so one that has grown large leaves its other stocks
  // undone.
  void work_out(Portion& portion, Evaluator& evaluator) const {
    const int64_t enough = thread_memory.bytes + static_cast<int64_t>(memory_account.limit() / 64);
    portion.part = sink_.make_part();
    portion.statistics.resize(task_.context.times_steps ? task_.steps.size() : 0);
    for (size_t stock = portion.next; stock < portion.end && thread_memory.bytes < enough;
         ++stock) {
      evaluator.add_to(*portion.part, task_.stocks[stock], &portion.prefetched, portion.statistics);
      ++portion.stocks_in_part;
    }
  }

  void help() noexcept {
    thread_local const std::atomic<bool>* must_stop = &must_stop_;
    is_helper_thread = true;
    check_interrupt = [] {
      if (*must_stop) throw NeedsMainThread();
    };
    std::optional<Evaluator> evaluator;
    for (size_t seen = changes_; !must_stop_; seen = changes_) {
      Portion* portion = claim();
      if (portion == nullptr) {
        wait_for_change(seen);
        continue;
      }
      // A stock that needs much memory is left to the main thread, which would be refused it
      // otherwise.
      thread_memory.most_bytes =
          thread_memory.bytes + static_cast<int64_t>(memory_account.limit() / 16);
      portion->is_by_helper = true;
      try {
        work_out(*portion, evaluator ? *evaluator : evaluator.emplace(task_));
      } catch (...) {
        portion->stocks_in_part = 0;
        evaluator.reset();
      }
      announce([&] { portion->state = Portion::State::kFinished; });
    }
    pool.close();
  }

  template <class Change>
  void announce(Change change) {
    const std::lock_guard lock(mutex_);
    change();
    ++changes_;
    has_changed_.notify_all();
  }

  // Waking a thread takes about as long as a portion does, so it is worth staying awake for a
  // moment. The sleep is short because a cancel does not end it.
  void wait_for_change(size_t seen) {
    const auto has_changed = [&] { return changes_ != seen; };
    for (const auto until = Clock::now() + std::chrono::microseconds(200); Clock::now() < until;) {
      if (has_changed()) return;
      std::this_thread::yield();
    }
    std::unique_lock lock(mutex_);
    has_changed_.wait_for(lock, std::chrono::milliseconds(10), has_changed);
  }

  const Task& task_;
  Sink& sink_;
  PassStatistics& statistics_;
  Evaluator evaluator_;
  size_t next_ = 0;  // the first stock that is neither done nor in a portion
  size_t last_considered_ = 0;
  Clock::duration latest_time_{};  // of the stocks since then
  size_t failures_ = 0;
  std::vector<std::thread> helpers_;

  // Only the main thread adds and removes portions. The mutex guards that, and their states.
  std::mutex mutex_;
  std::deque<Portion> portions_;
  std::condition_variable has_changed_;
  std::atomic<size_t> changes_ = 0;
  std::atomic<bool> must_stop_ = false;
};

}  // namespace

std::unique_ptr<PassRun> run_locally(const Task& task, Sink& sink, PassStatistics& statistics) {
  return std::make_unique<LocalRun>(task, sink, statistics);
}

void stop_all_helpers() {
  while (!LocalRun::runs_with_helpers.empty())
    (*LocalRun::runs_with_helpers.begin())->stop_helpers();
}

}  // namespace mimsy::engine
