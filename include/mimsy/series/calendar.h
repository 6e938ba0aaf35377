// Series by the calendar: weekdays, months, bars, and the days on which a market was open.
#pragma once

#include "mimsy/series/days.h"
#include "mimsy/series/series.h"

namespace mimsy {

// A unit is 7 days, or 1, 3 or 12 months.
bool is_bar_unit(Span unit);

// The first of `days` in each period.
Days first_days(const Days& days, Span unit);
// The final day is a last day only if no weekday of its period follows it.
Days last_days(const Days& days, Span unit);

// Monday and January are 1.
Days on_weekday(const Days& days, int weekday);
Days in_month(const Days& days, int month);

// A value for each period, on its last day.
enum class Bar { kFirst, kMax, kMin, kSum, kLast };
Series bars(Bar bar, const Series& series, Span unit);


// A stock is still trading if it has a day among this many final calendar days.
inline constexpr int kFinalDays = 7;

// The days that at least half of the stocks still trading have, not counting a stock before the
// first of its own. The last is the market's latest date, for which they all count.
Days market_days(std::span<const Days> stocks);

}  // namespace mimsy
