// Judges, from how a pass has gone so far, whether workers would repay their start.
#pragma once

#include <array>
#include <chrono>

#include "mimsy/executor/orders.h"

namespace mimsy::postgres {

class Pace {
 public:
  using Clock = std::chrono::steady_clock;

  explicit Pace(size_t stocks = 0);

  const Portions& portions() const { return portions_; }

  // The leader is about to take the stocks from `first` on. Gives how many workers should join it.
  int workers_for(size_t first);

  // Time that workers could not save, since it went on taking the rows.
  void discount(Clock::duration time) { discounted_ += time; }

 private:
  Portions portions_;
  Clock::time_point last_claim_ = Clock::now();
  Clock::duration discounted_{};
  Clock::duration first_portion_{};
  std::array<Clock::duration, 2> latest_{};
};

}  // namespace mimsy::postgres
