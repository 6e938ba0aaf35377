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

// The shares of today that one share of `day` has become.
double growth_since(const Splits& splits, Day day);

// What a step of a *basis* says of the splits from its day until the next step.
inline constexpr double kPricesLack = 0;
inline constexpr double kPricesContain = 1;
inline constexpr double kNotKnown = -1;

// The splits that `prices` do not yet contain. Where the basis does not say, it is those at which
// they jump, and those after their last day.
Splits lacking_in(const Series& prices, const Splits& splits, const Series& basis = {});

// Likewise for a vendor's adjusted close, which also lacks a split if it keeps step with a close
// that does. That shows even a split too small to tell from a day's move.
Splits lacking_in_adjusted(const Series& adjusted, const Series& close,
                           const Splits& lacking_in_close);

enum class Measure { kPerShare, kShares };
Series restate(const Series& series, const Splits& splits, Measure measure);

// As 20240102.
double date_number(Day day);

// In today's shares. `as_of` has, as a date_number(), the day in whose shares a dividend is stated.
// Where it has none, the amounts on either side of a split decide.
Series restate_dividends(const Series& dividends, const Series& as_of, const Splits& splits);

// Each close with the dividends since the close before.
Series with_dividends(const Series& close, const Series& dividends);

}  // namespace mimsy
