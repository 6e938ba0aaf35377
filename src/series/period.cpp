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

}  // namespace mimsy
