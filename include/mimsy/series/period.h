// Distances along a series, and the values that lie at them.
#pragma once

#include <variant>
#include <vector>

#include "mimsy/series/series.h"

namespace mimsy {

// A count of a series' own days, or a span of the calendar. Negative is towards the past.
using Period = std::variant<int, Span>;

Period reversed(Period period);
bool is_backward(Period period);

// An upper bound on the number of days that any series can have in the period.
int64_t most_days_in(Period period);

// For each day whose index is in [begin, end), the index of the day that lies a period from it.
// The other days have none.
struct Reach {
  size_t begin = 0;
  size_t end = 0;
  Indexes targets;

  size_t operator[](size_t index) const { return targets[index - begin]; }
};

// A calendar span reaches the last day on or before its far end, if the series extends that far.
Reach reach(const Days& days, Period period);

// On each day, the value that lies `period` from it.
Series shift(const Series& series, Period period);
// The same, but only on `some` of the series' days.
Series shift(const Series& series, Period period, const Days& some);

Reach reach_span(const Days& days, Span span);
// The same from `some` of the days, among which `begin` and `end` then count.
Reach reach_span(const Days& days, Span span, const Days& some);

// On each of `days`, the latest value of the series that is no older than `limit`. A limit that is
// a number is counted in `days`, and not in the series' own days.
Series last_known(const Series& series, const Days& days, std::optional<Period> limit = {});

// The subset of `days` on which the latest value of `steps` is not 0.
Days while_true(const Days& days, const Series& steps);

}  // namespace mimsy
