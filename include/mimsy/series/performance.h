// How an investment has done, over the windows of its daily returns. Each result is a fraction.
#pragma once

#include "mimsy/series/windows.h"

namespace mimsy {

// A series has 365 days a year if a day and this many before it include both a Saturday and a
// Sunday. Otherwise it has 252.
inline constexpr int kDaysToShowWeekends = 14;

Series compound_return(const Series& returns, Window window);
// The yearly rate that compounds to the same, over the calendar days since the close before.
Series annual_return(const Series& returns, Window window);

// These two are yearly. The Sharpe ratio takes no rate of interest off.
Series volatility(const Series& returns, Window window);
Series sharpe_ratio(const Series& returns, Window window);

// The greatest fall from a peak, which may be the close before the window. It is not negative.
Series max_drawdown(const Series& returns, Window window);

}  // namespace mimsy
