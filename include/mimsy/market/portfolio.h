// The value of holdings, day by day.
#pragma once

#include <optional>

#include <functional>
#include <vector>
#include "mimsy/series/series.h"

namespace mimsy {

struct Holding {
  size_t stock;
  double shares;
  double price;  // paid for each share; NaN if not known
  std::optional<Day> bought;
};

// Many lots may be of one stock, and all the stocks' series may not fit in memory together. So each
// is asked for when it is needed.
struct Portfolio {
  std::vector<Holding> holdings;
  std::function<Series(size_t stock)> close_of;
  std::function<Series(size_t stock)> returns_of;
};

// Their days are all the holdings' days, from the first on which each undated one has had a price.
// A holding counts at its last price, and a dated one only from the day that it was bought.
Series portfolio_value(const Portfolio& portfolio);

// The value minus what was paid.
Series portfolio_position(const Portfolio& portfolio);

// The day's gain on what was held the day before, as a share of that day's value.
Series portfolio_returns(const Portfolio& portfolio);
// How far those returns, compounded, are below their peak, in percent.
Series portfolio_drawdown(const Portfolio& portfolio);

}  // namespace mimsy
