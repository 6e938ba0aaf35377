// Distances along a series, and the values that lie at them.
#include "mimsy/series/period.h"

#include <algorithm>
#include <numeric>

#include "mimsy/series/pointwise.h"

namespace mimsy {
namespace {

// The indexes whose days have another day `distance` places away.
std::pair<size_t, size_t> indexes_reaching(size_t size, int distance) {
  const size_t gap = std::min<size_t>(std::abs(int64_t{distance}), size);
  return distance < 0 ? std::pair(gap, size) : std::pair(size_t{0}, size - gap);
}

// For each of `days`, the number of `known` days on or before that day.
Indexes counts_up_to(const Days& known, const Days& days) {
  Indexes counts = known.indexes_of(days);
  const Bits shared = days.mark(known);
  for (size_t i = 0; i < counts.size(); ++i) counts[i] += test_bit(shared, i) ? 1 : 0;
  return counts;
}

Days recent_enough(const Days& known, const Days& days, Period limit) {
  const Indexes latest = counts_up_to(known, days);
  const Indexes passed = counts_up_to(days, known);
  const std::vector<Day> dates = known.list();
  const int* count = std::get_if<int>(&limit);
  Bits marks(words_for(days.size()));
  size_t i = 0;
  days.for_each([&](Day day) {
    if (latest[i] != 0 &&
        (count != nullptr ? i < passed[latest[i] - 1] + size_t{1} * *count
                          : dates[latest[i] - 1] >= add_span(day, -std::get<Span>(limit)))) {
      set_bit(marks, i);
    }
    ++i;
  });
  return days.pick(marks);
}

}  // namespace

Period reversed(Period period) {
  return std::visit([](auto length) -> Period { return -length; }, period);
}

bool is_backward(Period period) {
  return std::visit([](auto length) { return length < decltype(length){}; }, period);
}

int64_t most_days_in(Period period) {
  if (const auto* days = std::get_if<int>(&period)) return std::abs(*days);
  const Span span = std::get<Span>(period);
  return int64_t{31} * std::abs(span.months) + std::abs(span.days);
}

Reach reach(const Days& days, Period period) {
  if (const auto* span = std::get_if<Span>(&period)) return reach_span(days, *span);
  const auto [begin, end] = indexes_reaching(days.size(), std::get<int>(period));
  Reach result{begin, end, Indexes(end - begin)};
  std::iota(result.targets.begin(), result.targets.end(), begin + std::get<int>(period));
  return result;
}

Series shift(const Series& series, Period period) {
  if (const auto* distance = std::get_if<int>(&period)) {
    const auto [begin, end] = indexes_reaching(series.size(), *distance);
    if (begin == end) return {};
    return {series.days.slice(begin, end), series.values.slice(begin + *distance, end + *distance)};
  }
  const Reach from = reach(series.days, period);
  return {series.days.slice(from.begin, from.end), gather(series.values, from.targets)};
}

Series shift(const Series& series, Period period, const Days& some) {
  if (const auto* span = std::get_if<Span>(&period)) {
    const Reach from = reach_span(series.days, *span, some);
    return {some.slice(from.begin, from.end), gather(series.values, from.targets)};
  }
  return shift(series, period).only_on(some);
}

Series last_known(const Series& series, const Days& days, std::optional<Period> limit) {
  if (series.days.empty()) return {};
  const Days covered = limit ? recent_enough(series.days, days, *limit)
                             : days.between({series.days.first(), kLastDay});
  if ((covered - series.days).empty()) return {covered, series.on(covered)};
  Indexes latest = counts_up_to(series.days, covered);
  for (uint32_t& count : latest) --count;
  return {covered, gather(series.values, latest)};
}

Days while_true(const Days& days, const Series& steps) {
  const std::vector<Day> changes = steps.days.list();
  Days kept;
  for (size_t i = 0; i < changes.size(); ++i) {
    const Day last = i + 1 < changes.size() ? changes[i + 1] - 1 : kLastDay;
    if (steps.values[i] != 0) kept = kept | days.between({changes[i], last});
  }
  return kept;
}

}  // namespace mimsy
