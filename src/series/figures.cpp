// Figures: one value for a whole range of dates, or for each week, month, quarter or year of it.
#include "mimsy/series/figures.h"

#include "mimsy/series/period.h"

namespace mimsy {
namespace {

Day end_of_period(Day day, std::optional<Span> unit) {
  return unit ? std::min(add_span(start_of_period(day, *unit), *unit) - 1, kLastDay) : kLastDay;
}

}  // namespace

Series spread_figures(const Series& figures, const Days& days, std::optional<Span> unit) {
  if (figures.days.empty() || days.empty()) return {};
  if (!unit) return {days, Values(days.size(), figures.values[figures.size() - 1])};
  Values values(days.size(), NAN);
  at_period_ends(figures, unit).for_each([&](Day end, double figure) {
    std::fill(values.data() + days.count_before(start_of_period(end, *unit)),
              values.data() + days.count_before(end + 1), figure);
  });
  return keep_finite(days, values);
}

Series at_period_ends(const Series& figures, std::optional<Span> unit) {
  const Series lasts = figures_of(figures.days, {}, unit,
                                  [&](size_t, size_t end) { return figures.values[end - 1]; });
  std::vector<Day> ends = lasts.days.list();
  for (Day& day : ends) day = end_of_period(day, unit);
  return {Days::of(ends), lasts.values};
}

}  // namespace mimsy
