// Restates prices, volumes and dividends for splits, once.
#pragma once

#include <vector>

#include "mimsy/series/series.h"

namespace mimsy {

struct Split {
  Day day;       // the first on which prices are of the new shares
  double ratio;  // new shares for each old one
};

// In order of day.
using Splits = std::vector<Split>;

// Those that have happened by `until`.
Splits splits_in(const Series& ratios, Day until);

// Without a split that two vendors have dated a few days apart, unless `prices` jump for both.
Splits without_repeats(const Splits& splits, const Series& prices);

// The shares of today that one share of `day` has become.
double growth_since(const Splits& splits, Day day);

// What a step of a *basis* says of the splits from its day until the next step.
inline constexpr double kPricesLack = 0;
inline constexpr double kPricesContain = 1;
inline constexpr double kNotKnown = -1;

// The furthest that lacking_in() moves a split.
inline constexpr Day kMostDaysMoved = 50;

// The splits that `prices` do not yet contain. Where the basis does not say, it is those at which
// they jump, and those after their last day. A jump a little before or after the ex-date counts,
// and the split takes its day: the date may be wrong, or later rows may have come already restated.
Splits lacking_in(const Series& prices, const Splits& splits, const Series& basis = {});

// Likewise for a vendor's adjusted close, which also lacks a split if it keeps step with a close
// that does. That shows even a split too small to tell from a day's move.
Splits lacking_in_adjusted(const Series& adjusted, const Series& close,
                           const Splits& lacking_in_close);

enum class Measure { kPerShare, kShares };
Series restate(const Series& series, const Splits& splits, Measure measure);

// As 20240102.
double date_number(Day day);

// Instead of a date_number(): a dividend is in the same shares as the stored price of its day.
inline constexpr double kAsThePrices = 0;

// In today's shares. `as_of` has, as a date_number(), the day in whose shares a dividend is stated.
// Where it has none, the amounts on either side of a split decide.
Series restate_dividends(const Series& dividends, const Series& as_of, const Splits& splits,
                         const Splits& lacking_in_prices);

// Each close with the dividends since the close before.
Series with_dividends(const Series& close, const Series& dividends);

}  // namespace mimsy
