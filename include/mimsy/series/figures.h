// Figures: one value for a whole range of dates, or for each week, month, quarter or year of it.
// Wherever `unit` is absent, all dates are one period.
#pragma once

#include <cmath>
#include <utility>

#include "mimsy/series/calendar.h"

namespace mimsy {

// The series of figure(begin, end), where [begin, end) are the indexes of one period's days within
// `range`. Each is dated on the last of those days.
template <class Figure>
Series figures_of(const Days& days, DayRange range, std::optional<Span> unit, Figure figure) {
  size_t begin = days.count_before(range.first);
  const size_t end = days.count_before(range.last + 1);
  if (begin >= end) return {};
  Days lasts = days.slice(end - 1, end);
  if (!unit) {
    const double value = figure(begin, end);
    return std::isfinite(value) ? Series{std::move(lasts), Values(1, value)} : Series();
  }
  lasts = last_days(days.slice(begin, end), *unit) | lasts;
  Values values(lasts.size());
  size_t next = 0;
  for (const uint32_t last : days.indexes_of(lasts))
    values[next++] = figure(std::exchange(begin, last + 1), last + 1);
  return keep_finite(lasts, values);
}

// On each of `days`, the last value that `figures` has in that day's period.
Series spread_figures(const Series& figures, const Days& days, std::optional<Span> unit);

// Each period's last value, dated on the period's last date in the calendar. So stocks whose
// periods end on different days come to share their dates.
Series at_period_ends(const Series& figures, std::optional<Span> unit);

}  // namespace mimsy
