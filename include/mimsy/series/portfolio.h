// The value of holdings, day by day.
#pragma once

#include <optional>

#include "mimsy/series/series.h"

namespace mimsy {

struct Holding {
  Series close;
  double shares;
  double price;  // paid for each share; NaN if not known
  std::optional<Day> bought;
  Series returns;  // needed only for the portfolio's own
};

// Their days are all the holdings' days, from the first on which each undated one has had a price.
// A holding counts at its last price, and a dated one only from the day that it was bought.
Series portfolio_value(std::span<const Holding> holdings);

// The value minus what was paid.
Series portfolio_position(std::span<const Holding> holdings);

// The day's gain on what was held the day before, as a share of that day's value.
Series portfolio_returns(std::span<const Holding> holdings);
// How far those returns, compounded, are below their peak, in percent.
Series portfolio_drawdown(std::span<const Holding> holdings);

}  // namespace mimsy
