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

// add_span() for ascending days, which consults the calendar only once a month.
class SpanAdder {
 public:
  explicit SpanAdder(Span span) : span_(span) {}

  Day operator()(Day day) {
    if (day > month_end_) {
      const std::chrono::year_month_day date = to_date(day);
      month_start_ = to_day(date.year() / date.month() / 1);
      month_end_ = to_day(date.year() / date.month() / std::chrono::last);
      target_end_ = add_span(month_end_, span_);
      target_start_ = add_span(month_start_, span_);
    }
    if (target_start_ < kFirstDay) return add_span(day, span_);
    return std::min(target_start_ + (day - month_start_), target_end_);
  }

 private:
  Span span_;
  Day month_start_ = 0;
  Day month_end_ = -1;
  Day target_start_ = 0;
  Day target_end_ = 0;
};

Reach reach_span(const Days& days, Span span) {
  Reach result;
  if (days.empty()) return result;
  const Day first = days.first();
  const Day last = days.last();

  // The index of the last day on or before each date.
  std::vector<uint32_t> latest(last - first + 1);
  days.for_each([&](Day day) { latest[day - first] = 1; });
  latest[0] = 0;
  std::partial_sum(latest.begin(), latest.end(), latest.begin());

  result.targets.resize(days.size());
  size_t count = 0;
  SpanAdder add(span);
  days.for_each([&](Day day) {
    const Day target = add(day);
    if (target < first) {
      ++result.begin;
    } else if (target <= last) {
      result.targets[count++] = latest[target - first];
    }
  });
  result.targets.resize(count);
  result.end = result.begin + count;
  return result;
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
  Reach result{begin, end, std::vector<uint32_t>(end - begin)};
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

}  // namespace mimsy
