// Series by the calendar: weekdays, months, bars, and the days on which a market was open.
#include "mimsy/series/calendar.h"

#include <algorithm>
#include <map>
#include <numeric>

#include "mimsy/series/by_day.h"

namespace mimsy {
namespace {

// The dates on which periods start, at least within `range`. Cached, as every stock needs them.
const Days& period_starts(Span unit, DayRange range) {
  thread_local std::map<Span, std::pair<DayRange, Days>> known;
  auto& [covered, starts] = known.try_emplace(unit, kNoDays, Days()).first->second;
  if (hull(covered, range) != covered) {
    std::vector<Day> days;
    range = hull(covered, range);
    for (Day day = start_of_period(range.first, unit); day <= range.last;
         day = add_span(day, unit)) {
      days.push_back(day);
    }
    starts = Days::of(days);
    covered = range;
  }
  return starts;
}

bool ends_its_period(Day day, Span unit) {
  const Day next_weekday = day + (weekday_of(day) < 5 ? 1 : 8 - weekday_of(day));
  return next_weekday >= add_span(start_of_period(day, unit), unit);
}

double fold_bar(Bar bar, std::span<const double> values) {
  if (bar == Bar::kFirst) return values.front();
  if (bar == Bar::kMax) return std::ranges::max(values);
  if (bar == Bar::kMin) return std::ranges::min(values);
  return static_cast<double>(std::accumulate(values.begin(), values.end(), 0.0L));
}

}  // namespace

bool is_bar_unit(Span unit) {
  return unit == Span{0, 7} || unit == Span{1, 0} || unit == Span{3, 0} || unit == Span{12, 0};
}

Day start_of_period(Day day, Span unit) {
  if (unit.months == 0) return day - day % unit.days;
  return *make_day(year_of(day), month_of(day) - (month_of(day) - 1) % unit.months, 1);
}

Days first_days(const Days& days, Span unit) {
  if (days.empty()) return {};
  return days.first_from(period_starts(unit, days.range()));
}

Days last_days(const Days& days, Span unit) {
  if (days.empty()) return {};
  Days before_firsts = days.pick(days.mark(first_days(days, unit)), 1);
  if (!ends_its_period(days.last(), unit)) return before_firsts;
  return before_firsts | days.between({days.last(), days.last()});
}

Days on_weekday(const Days& days, int weekday) {
  if (weekday < 1 || weekday > 7) return {};
  constexpr uint64_t kEverySeventh = 0x8102040810204081;
  Words words = days.words();
  // 64 days are nine weeks and a day, so each word's pattern is the last one's shifted by a bit.
  for (size_t i = 0; i < words.size(); ++i)
    words[i] &= kEverySeventh << (weekday + 6 - (days.first_word() + i) % 7) % 7;
  return {days.first_word(), words};
}

Days in_month(const Days& days, int month) {
  if (days.empty() || month < 1 || month > 12) return {};
  const auto origin = static_cast<Day>(days.first_word() * 64);
  Bits words(days.word_count());
  for (int year = year_of(days.first()); year <= year_of(days.last()); ++year) {
    const Day start = *make_day(year, month, 1);
    const auto [first, last] = overlap({start, add_span(start, {1, 0}) - 1}, days.range());
    for (Day day = first; day <= last; ++day) set_bit(words, day - origin);
  }
  return days & Days(days.first_word(), words);
}

Series bars(Bar bar, const Series& series, Span unit) {
  const Days lasts = last_days(series.days, unit);
  if (bar == Bar::kLast) return {lasts, series.on(lasts)};
  Values values(lasts.size());
  size_t next = 0;
  size_t begin = 0;
  for (const uint32_t last : series.days.indexes_of(lasts)) {
    values[next++] = fold_bar(bar, series.values.span().subspan(begin, last + 1 - begin));
    begin = last + 1;
  }
  return keep_finite(lasts, values);
}

std::vector<Day> days_after_long_gaps(const Days& days) {
  const Words words = days.words();
  std::vector<Day> found;
  for (size_t i = 1; i < words.size(); ++i) {
    if (words[i] == 0 || words[i - 1] != 0) continue;
    const size_t next = days.count_before(static_cast<Day>((days.first_word() + i) * 64));
    if (days.at(next) - days.at(next - 1) > kLongestGapInHistory) found.push_back(days.at(next));
  }
  return found;
}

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

  // The latest date is the last final day that half the stocks have, or else the best covered one.
  Day latest = end;
  size_t best = 0;
  const DayRange final_days{std::max(end - kFinalDays + 1, kFirstDay), end};
  counts.days().between(final_days).for_each([&](Day day) {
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
