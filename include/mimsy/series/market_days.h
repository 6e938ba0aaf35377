// The days on which a market was open, going by its stocks.
#pragma once

#include "mimsy/series/days.h"

namespace mimsy {

// A stock is still trading if it has a day among this many final calendar days.
inline constexpr int kFinalDays = 7;

// The days that at least half of the stocks still trading have, not counting a stock before the
// first of its own. The last is the market's latest date, for which they all count.
Days market_days(std::span<const Days> stocks);

}  // namespace mimsy
