// The figures that describe the values of many events.
#include "mimsy/sinks/summary.h"

#include <algorithm>

#include "mimsy/interrupt.h"
#include "mimsy/series/by_day.h"
#include "mimsy/series/folds.h"
#include "mimsy/series/sorting.h"

namespace mimsy {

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

Statistics describe(const EventValues& events, size_t cell, const Tape& tape, const Days& calendar,
                    size_t lags) {
  if (events.size() == 0) return {};
  ByDay<Total> totals;
  totals.cover(Days::all_in(events.range()));
  const auto room = std::make_unique_for_overwrite<double[]>(events.size());
  std::span values(room.get(), 0);
  double least = HUGE_VAL;
  double most = -HUGE_VAL;
  size_t positive = 0;
  events.visit(cell, tape, [&](std::span<const Day> days, std::span<const double> numbers) {
    // The compiler keeps local copies in registers.
    auto [low, high, above, out] = std::tuple(least, most, positive, values.data() + values.size());
    for (size_t i = 0; i < days.size(); ++i) {
      const double value = numbers[i];
      if (std::isnan(value)) continue;
      totals[days[i]] += {value, 1};
      *out++ = value;
      low = std::min(low, value);
      high = std::max(high, value);
      above += value > 0 ? 1 : 0;
    }
    std::tie(least, most, positive, values) =
        std::tuple(low, high, above, std::span(room.get(), out));
  });
  if (values.empty()) return {};
  const Series means = totals.series([](const Total& total) { return total.mean(); });
  const double t = means.days.empty() ? NAN : t_statistic(means, calendar, lags);

  // Finding a median takes room for as many numbers again, and a sort takes none.
  constexpr size_t kMostToSelectFrom = size_t{1} << 20;
  if (values.size() > kMostToSelectFrom) sort_numbers(values);
  check_interrupt();
  const double median =
      values.size() > kMostToSelectFrom ? median_of_sorted(values) : median_of(values);
  const SpreadFold::Total spread = SpreadFold::around(median, values, least, most);
  return {values.size(),
          static_cast<double>(spread.mean),
          median,
          spread.deviation().value_or(NAN),
          least,
          most,
          100 * static_cast<double>(positive) / spread.count,
          t};
}

}  // namespace mimsy
