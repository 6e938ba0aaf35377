// The figures that describe the values of many events.
#pragma once

#include <cmath>

#include "mimsy/series/days.h"

namespace mimsy {

// NaN for none.
struct Statistics {
  size_t count = 0;
  double mean = NAN;
  double median = NAN;
  double deviation = NAN;
  double least = NAN;
  double most = NAN;
  double percent_positive = NAN;
  double t = NAN;
};

// Each value, or NaN for none, has its event's date in `events`, and all those are in `dates`.
// Stocks move together, so t is that of the mean on each date. Nearby events overlap, so its error
// is Newey and West's, in which two dates that are d of `calendar`'s days apart have the weight 1 -
// d / (lags + 1).
Statistics describe(std::vector<double> values, std::span<const Day> events, const Days& dates,
                    const Days& calendar, size_t lags);

}  // namespace mimsy
