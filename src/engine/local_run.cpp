// Runs a pass on this server.
#include "mimsy/engine/local_run.h"

#include "mimsy/engine/helpers.h"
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
  int64_t bytes = 0;  // of its copies and its part
  State state = State::kWaiting;
  bool is_by_helper = false;
  size_t stocks_in_part = 0;
  std::unique_ptr<Sink> part = nullptr;
  std::vector<StepStatistics> statistics = {};
};

class LocalRun final : public PassRun {
 public:
  LocalRun(const Task& task, Sink& sink, PassStatistics& statistics)
      : task_(task),
        sink_(sink),
        statistics_(statistics),
        evaluator_(task),
        helpers_(task.context.threads) {}

  bool advance(bool wants_all) override {
    check_interrupt();
    queue_portions();
    if (!portions_.empty()) {
      advance_portions();
      return true;
    }
    helpers_.dismiss();
    if (next_ == task_.stocks.size()) return false;
    const Clock::time_point start = Clock::now();
    add_directly(next_++, nullptr);
    latest_time_ += Clock::now() - start;
    if (wants_all && task_.context.threads != nullptr && statistics_.helpers == 0)
      consider_helpers();
    return true;
  }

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
    helpers_.start(is_first ? Clock::duration{} : each * left, [this] { help(); });
    threads_ += statistics_.helpers = helpers_.size();
  }

  // How many portions may be under way or waiting for their turn.
  size_t most_portions() const {
    const bool is_large = std::cmp_greater(waiting_bytes_.load(), memory_account.limit() / 8);
    return (is_large ? 1 : kPortionsPerThread) * threads_;
  }

  void hold_bytes(Portion& portion, int64_t bytes) {
    waiting_bytes_ += bytes - std::exchange(portion.bytes, bytes);
  }

  void queue_portions() {
    const size_t count = task_.stocks.size();
    const size_t size = std::clamp<size_t>(count / 16, 1, kMostStocksInPortion);
    while (helpers_.size() != 0 && next_ < count && portions_.size() < most_portions()) {
      const size_t end = std::min(next_ + size, count);
      const int64_t before = thread_memory.bytes;
      Portion portion{next_, end,
                      task_.context.market.prefetch({&task_.stocks[next_], end - next_})};
      hold_bytes(portion, thread_memory.bytes - before);
      helpers_.announce([&] { portions_.push_back(std::move(portion)); });
      next_ = end;
    }
  }

  // The main thread gives the stocks that are due straight to the sink, which saves making a part.
  void advance_portions() {
    const size_t seen = helpers_.changes();
    const bool takes_part = helpers_.size() == 0 || task_.context.threads->does_main_take_part();
    Portion& due = portions_.front();
    auto lock = helpers_.lock();
    if (due.state == Portion::State::kWaiting && takes_part) due.state = Portion::State::kFinished;
    const bool is_ready = due.state == Portion::State::kFinished;
    lock.unlock();
    if (is_ready) return finish(due);
    Portion* other = takes_part ? claim() : nullptr;
    if (other == nullptr) return helpers_.wait_for_change(seen);
    try {
      work_out(*other, evaluator_);
    } catch (const NeedsMainThread&) {
      other->stocks_in_part = 0;
    }
    helpers_.announce([&] { other->state = Portion::State::kFinished; });
  }

  void finish(Portion& due) {
    if (std::exchange(due.is_by_helper, false)) {
      statistics_.stocks_on_helpers += due.stocks_in_part;
      failures_ = due.stocks_in_part == 0 ? failures_ + 1 : 0;
      if (failures_ == kMostFailures) helpers_.dismiss();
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
    due.prefetched = {};
    hold_bytes(due, 0);
    helpers_.announce([&] { portions_.pop_front(); });
  }

  Portion* claim() {
    const auto lock = helpers_.lock();
    const auto found = std::ranges::find(portions_, Portion::State::kWaiting, &Portion::state);
    if (found == portions_.end() ||
        std::cmp_greater_equal(found - portions_.begin(), most_portions()))
      return nullptr;
    found->state = Portion::State::kRunning;
    return &*found;
  }

  // Parts wait in memory for their turn, so one that has grown large leaves its other stocks
  // undone.
  void work_out(Portion& portion, Evaluator& evaluator) {
    const int64_t before = thread_memory.bytes;
    const int64_t enough = before + static_cast<int64_t>(memory_account.limit() / 64);
    portion.part = sink_.make_part();
    portion.statistics.resize(task_.context.times_steps ? task_.steps.size() : 0);
    for (size_t stock = portion.next; stock < portion.end && thread_memory.bytes < enough;
         ++stock) {
      evaluator.add_to(*portion.part, task_.stocks[stock], &portion.prefetched, portion.statistics);
      ++portion.stocks_in_part;
    }
    hold_bytes(portion, portion.bytes + thread_memory.bytes - before);
  }

  void help() noexcept {
    std::optional<Evaluator> evaluator;
    for (size_t seen = helpers_.changes(); !helpers_.must_stop(); seen = helpers_.changes()) {
      Portion* portion = claim();
      if (portion == nullptr) {
        helpers_.wait_for_change(seen);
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
      helpers_.announce([&] { portion->state = Portion::State::kFinished; });
    }
  }

  const Task& task_;
  Sink& sink_;
  PassStatistics& statistics_;
  Evaluator evaluator_;
  size_t next_ = 0;  // the first stock that is neither done nor in a portion
  size_t last_considered_ = 0;
  Clock::duration latest_time_{};  // of the stocks since then
  size_t failures_ = 0;
  // Only the main thread adds and removes portions. The helpers' lock guards that, and their
  // states.
  std::deque<Portion> portions_;
  std::atomic<size_t> threads_ = 1;
  std::atomic<int64_t> waiting_bytes_ = 0;
  Helpers helpers_;  // last, so that they stop before anything else goes
};

}  // namespace

std::unique_ptr<PassRun> run_locally(const Task& task, Sink& sink, PassStatistics& statistics) {
  return std::make_unique<LocalRun>(task, sink, statistics);
}

}  // namespace mimsy::engine
