// One stock's signals and prices.
#include "mimsy/backtest/history.h"

#include "mimsy/market/actions.h"

namespace mimsy::backtest {

PriceHistory::PriceHistory(const Inputs& inputs, const Days& bars, const Days* calendar)
    : days_(calendar != nullptr ? calendar->indexes_of(bars) : Indexes()),
      close_(inputs.close.on(bars)) {
  const auto on_bars = [&](const Series& prices) {
    return prices.days.empty() ? Values() : prices.spread_over(bars);
  };
  open_ = on_bars(inputs.open);
  high_ = on_bars(inputs.high);
  low_ = on_bars(inputs.low);
  inputs.payouts.only_on(bars).for_each([&](Day day, double amount) {
    payouts_.push_back({bars.count_before(day), amount});
  });
  (inputs.endings & bars).for_each([&](Day day) { endings_.push_back(bars.count_before(day)); });
}

PooledVector<Signal> OneStock::signals(size_t number, DayRange range) const {
  return {{0, signals_[number].days.between(range), number}};
}

double OneStock::detail(const Signal& signal, Detail detail, Day day) const {
  return value_on(*signals_[signal.number].details[detail], day);
}

Days days_at_stake(const Study& study, const Stake& stake, const Days& own) {
  size_t longest = 0;
  for (const Trial& trial : study.trials)
    longest = std::max(longest, trial.rules.longest_hold.value_or(own.size()));
  // An exit on a day when the stock does not trade is passed over, which only keeps more days.
  const Bits exits = own.mark(stake.exits);
  Bits kept(words_for(own.size()));
  size_t done = 0;
  size_t exit = 0;
  for (const size_t bar : own.indexes_of(stake.entries)) {
    if (exit <= bar) exit = std::min(next_bit(exits, bar + 1), own.size());
    // An order fills at the latest on the bar after its signal, and so does its exit.
    const size_t end = std::min({exit + 2, bar + longest + 2, own.size()});
    for (done = std::max(done, bar == own.size() ? bar - 1 : bar); done < end; ++done)
      set_bit(kept, done);
  }
  return own.pick(kept);
}

}  // namespace mimsy::backtest
