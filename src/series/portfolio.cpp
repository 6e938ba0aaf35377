// The value of holdings, day by day.
#include "mimsy/series/portfolio.h"

#include <algorithm>
#include <numeric>

#include "mimsy/interrupt.h"
#include "mimsy/series/operands.h"

namespace mimsy {
namespace {

// Past the calendar if it never has a price.
Day counts_from(const Holding& holding) {
  if (holding.close.days.empty()) return kLastDay + 1;
  return std::max(holding.close.days.first(), holding.bought.value_or(kFirstDay));
}

Days portfolio_days(std::span<const Holding> holdings) {
  Days days;
  Day earliest = kLastDay + 1;
  Day all_priced = kFirstDay;
  for (const Holding& holding : holdings) {
    days = days | holding.close.days;
    earliest = std::min(earliest, counts_from(holding));
    if (!holding.bought) all_priced = std::max(all_priced, counts_from(holding));
  }
  return days.between({std::max(earliest, all_priced), kLastDay});
}

// Adds shares * the last close to `totals`, which has a place for each of `days`.
void add_holding(const Holding& holding, const Days& days, double* totals) {
  const Day first = counts_from(holding);
  const Series& close = holding.close;
  size_t total = days.count_before(first);
  if (total == days.size()) return;
  size_t price = close.days.count_before(days.at(total));
  const auto add_priced_days = [&](size_t end) {
    add_scaled(close.values.span().subspan(price, end - total), holding.shares, totals + total);
    price += end - total;
    total = end;
  };
  for (const uint32_t gap :
       days.indexes_of((days - close.days).between({first, close.days.last()}))) {
    if (gap > total) add_priced_days(gap);
    totals[total++] += holding.shares * close.values[price - 1];
  }
  add_priced_days(std::max(total, days.count_before(close.days.last() + 1)));
  const double last_value = holding.shares * close.values[close.size() - 1];
  for (double& later : std::span(totals + total, days.size() - total)) later += last_value;
}

Values zeros(size_t size) {
  Values values(size);
  std::fill_n(values.data(), size, 0);
  return values;
}

}  // namespace

Series portfolio_value(std::span<const Holding> holdings) {
  const Days days = portfolio_days(holdings);
  // Long and short are summed apart, so that a perfect hedge is worth exactly nothing.
  Values long_side = zeros(days.size());
  Values short_side = zeros(days.size());
  for (const Holding& holding : holdings) {
    check_interrupt();
    add_holding(holding, days, (holding.shares < 0 ? short_side : long_side).data());
  }
  return keep_finite(days, calculate(Arithmetic::kAdd, long_side, short_side, days.size()).values);
}

Series portfolio_position(std::span<const Holding> holdings) {
  const Series value = portfolio_value(holdings);
  Values paid = zeros(value.size());
  for (const Holding& holding : holdings) {
    const size_t begin = value.days.count_before(counts_from(holding));
    if (begin < paid.size()) paid[begin] += holding.shares * holding.price;
  }
  std::partial_sum(paid.data(), paid.data() + paid.size(), paid.data());
  const Series cost = keep_finite(value.days, paid);
  return calculate(Arithmetic::kSubtract, &value, &cost);
}

}  // namespace mimsy
