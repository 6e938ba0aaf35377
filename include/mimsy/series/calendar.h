// Series by the calendar: weekdays, months, bars, and the days on which a market was open.
#pragma once

#include "mimsy/series/days.h"
#include "mimsy/series/series.h"

namespace mimsy {

// Whether bars can be made of this unit: 7 days, or 1, 3 or 12 months.
bool is_bar_unit(Span unit);

Day start_of_period(Day day, Span unit);

// The first of `days` in each period.
Days first_days(const Days& days, Span unit);
// The last of `days` in each period. The final day counts only if its period has no later weekday.
Days last_days(const Days& days, Span unit);

// The days that fall on a weekday, or in a month. Monday and January are 1.
Days on_weekday(const Days& days, int weekday);
Days in_month(const Days& days, int month);

// bars() reduces each period to one value, which it puts on the period's last day.
enum class Bar { kFirst, kMax, kMin, kSum, kLast };
Series bars(Bar bar, const Series& series, Span unit);

// A stock is still trading if it has a value within this many final calendar days of the data.
inline constexpr int kFinalDays = 7;

// The days on which at least half of the stocks still trading have a value. A stock counts only
// from its own first day, except that all count in choosing the last day, the market's latest date.
Days market_days(std::span<const Days> stocks);

// After a gap of more days than this, a symbol is usually another company's.
inline constexpr Day kLongestGapInHistory = 400;
std::vector<Day> days_after_long_gaps(const Days& days);

}  // namespace mimsy
