// The days on which a market was open.
#include "mimsy/series/market_days.h"

#include "mimsy/series/by_day.h"

namespace mimsy {

Days market_days(std::span<const Days> stocks) {
  Day end = kFirstDay;
  for (const Days& days : stocks) end = days.empty() ? end : std::max(end, days.last());

  struct Counts {
    size_t priced = 0;
    size_t starting = 0;
  };
  ByDay<Counts> counts;
  size_t trading = 0;
  for (const Days& days : stocks) {
    if (days.empty() || days.last() <= end - kFinalDays) continue;
    ++trading;
    counts.cover(days);
    ++counts[days.first()].starting;
    days.for_each([&](Day day) { ++counts[day].priced; });
  }

  // If no date has half of them, the one that has most.
  Day latest = end;
  size_t best = 0;
  counts.days().between({end - kFinalDays + 1, end}).for_each([&](Day day) {
    const size_t priced = std::min(counts[day].priced, (trading + 1) / 2);
    if (priced >= best) std::tie(latest, best) = std::pair(day, priced);
  });
  std::vector<Day> open;
  size_t listed = 0;
  counts.days().between({kFirstDay, latest}).for_each([&](Day day) {
    listed += counts[day].starting;
    if (day == latest || 2 * counts[day].priced >= listed) open.push_back(day);
  });
  return Days::of(open);
}

}  // namespace mimsy
