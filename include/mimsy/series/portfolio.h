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
};

// Their days are all the holdings' days, from the first on which each undated one has had a price.
// A holding counts at its last price, and a dated one only from the day that it was bought.
Series portfolio_value(std::span<const Holding> holdings);

// The value minus what was paid.
Series portfolio_position(std::span<const Holding> holdings);

}  // namespace mimsy
