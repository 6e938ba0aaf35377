// The figures that describe the values of many events.
#include "mimsy/sinks/summary.h"

#include <algorithm>

#include "mimsy/interrupt.h"
#include "mimsy/series/by_day.h"
#include "mimsy/series/folds.h"
#include "mimsy/series/sorting.h"

namespace mimsy {
namespace {

double t_statistic(const Series& means, const Days& calendar, size_t lags) {
  const SpreadFold::Total spread = SpreadFold::of(means.values.span());
  if (means.size() < 2 || spread.is_flat()) return NAN;
  const Indexes places = calendar.indexes_of(means.days);
  const auto error = [&](size_t i) { return means.values[i] - spread.mean; };
  // Over the earlier dates that are within reach.
  long double errors = 0;
  long double placed_errors = 0;
  long double variance = spread.squares;
  for (size_t i = 0, first = 0; i < means.size(); ++i) {
    for (; places[i] - places[first] > lags; ++first) {
      errors -= error(first);
      placed_errors -= error(first) * places[first];
    }
    variance += 2 * error(i) * (errors - (errors * places[i] - placed_errors) / (lags + 1));
    errors += error(i);
    placed_errors += error(i) * places[i];
  }
  if (variance <= spread.squares * kTie) return NAN;
  return static_cast<double>(spread.mean / std::sqrt(variance / (spread.count - 1) / spread.count));
}

}  // namespace

Statistics describe(std::vector<double> values, std::span<const Day> events, const Days& dates,
                    const Days& calendar, size_t lags) {
  check_interrupt();
  ByDay<Total> totals;
  totals.cover(dates);
  size_t count = 0;
  for (size_t i = 0; i < values.size(); ++i) {
    if (std::isnan(values[i])) continue;
    totals[events[i]] += {values[i], 1};
    values[count++] = values[i];
  }
  if (count == 0) return {};
  const Series means = totals.series([](Total total) { return total.mean(); });
  const double t = means.days.empty() ? NAN : t_statistic(means, calendar, lags);

  values.resize(count);
  sort_numbers(values);
  check_interrupt();
  const double median = median_of_sorted(values);
  const SpreadFold::Total spread =
      SpreadFold::around(median, values, values.front(), values.back());
  const auto positive = values.end() - std::upper_bound(values.begin(), values.end(), 0.0);
  return {values.size(),
          static_cast<double>(spread.mean),
          median,
          spread.deviation().value_or(NAN),
          values.front(),
          values.back(),
          100 * static_cast<double>(positive) / spread.count,
          t};
}

}  // namespace mimsy
