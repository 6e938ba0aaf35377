// Judges whether workers would repay their start.
#include "mimsy/executor/pace.h"

#include "mimsy/executor/crew.h"
#include "mimsy/fastarray/run_finder.h"

namespace mimsy::postgres {
namespace {

using Milliseconds = std::chrono::duration<double, std::milli>;

// These are for the default parallel_setup_cost, and scale with it.
constexpr Milliseconds kLeastWorthSharing{35};
constexpr Milliseconds kTimeToExit{5};

}  // namespace

Pace::Pace(size_t stocks)
    : portions_{stocks, std::clamp<size_t>(stocks / 16, 1, fastarray::kLookAhead), stocks} {}

int Pace::workers_for(size_t first) {
  const Clock::time_point now = Clock::now();
  const Clock::duration outside = std::exchange(discounted_, {});
  const Clock::duration own = now - std::exchange(last_claim_, now) - outside;
  if (first == 0 || first + portions_.each >= portions_.stocks) return 0;
  if (parallel_setup_cost == 0) return workers_available(false);
  // The first includes whatever is worked out once, which a worker must do too.
  if (first == portions_.each) {
    first_portion_ = own;
    return 0;
  }
  // One slow portion may only mean that the process was interrupted.
  latest_ = {latest_[1], outside > 2 * own ? Clock::duration{} : own};
  const Milliseconds each_stock = Milliseconds(std::min(latest_[0], latest_[1])) / portions_.each;
  const size_t left = portions_.stocks - first;
  const double scale = parallel_setup_cost / DEFAULT_PARALLEL_SETUP_COST;
  if (each_stock * left <= scale * (kLeastWorthSharing + first_portion_)) return 0;
  if (parallel_leader_participation) {
    portions_.last_for_workers =
        portions_.stocks - static_cast<size_t>(scale * kTimeToExit / each_stock);
  }
  return workers_available(true);
}

}  // namespace mimsy::postgres
