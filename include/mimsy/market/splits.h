// Restates prices, volumes and dividends for splits, once.
#pragma once

#include <algorithm>
#include <vector>

#include "mimsy/market/actions.h"

namespace mimsy {

struct Split {
  Day day;       // the ex-date: the first day on which prices are of the new shares
  double ratio;  // new shares for each old one
};

// Splits are kept in order of day.
using Splits = std::vector<Split>;

// A split's size is the same whichever way it goes: 2 for both 2:1 and 1:2.
inline double split_size(double ratio) { return std::max(ratio, 1 / ratio); }

// Whether a split is so large that no ordinary day's move looks like it.
inline bool is_clear_ratio(double ratio) { return split_size(ratio) >= 1.5; }

// The splits in a series of ratios.
Splits splits_in(const Series& ratios);

// The number of today's shares that one share held on `day` has become.
double split_factor_since(const Splits& splits, Day day);

// Whether going from `before` to `after` is more like a split by `ratio` than like no split.
bool jumps(double before, double after, double ratio);

// The size of an ordinary day's move, as a logarithm, near the price with this index.
double usual_move(const Series& prices, size_t index);

// The splits that a vendor's adjusted close lacks: those at which it moves in proportion to a close
// that lacks them. That shows even a split too small to tell from a day's move.
Splits lacking_in_adjusted(const Series& adjusted, const Series& close,
                           const Splits& lacking_in_close);

enum class Measure { kPerShare, kShares };
Series restate(const Series& series, const Splits& splits, Measure measure);

// Puts dividends into today's shares. `as_of` has, as a date_number(), the day in whose shares a
// dividend is stated. Where it has none, the amounts on either side of a split decide, unless the
// fall in the restated `close` on the ex-date clearly says otherwise.
Series restate_dividends(const Series& dividends, const Series& as_of, const Splits& splits,
                         const Splits& lacking_in_prices, const Series& close);

// Each close plus the dividends since the previous close.
Series with_dividends(const Series& close, const Series& dividends);

}  // namespace mimsy
