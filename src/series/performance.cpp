// How an investment has done, over the windows of its daily returns.
#include "mimsy/series/performance.h"

#include "mimsy/series/calendar.h"
#include "mimsy/series/indicators.h"

namespace mimsy {
namespace {

using enum Arithmetic;

constexpr int kSaturday = 6;
constexpr int kSunday = 7;

Series growth_over(const Series& returns, Window window) {
  return product(calculate(kAdd, &returns, 1.0), window);
}

// The figures times the square root of the days in a year, as each window's last day shows them.
Series made_yearly(const Series& figures, const Days& days, Window window) {
  if (on_weekday(days, kSaturday).empty()) return calculate(kMultiply, &figures, std::sqrt(252.0));
  Values roots(days.size());
  double* out = roots.data();
  int since_saturday = kDaysToShowWeekends;
  int since_sunday = kDaysToShowWeekends;
  days.for_each([&](Day day) {
    since_saturday = weekday_of(day) == kSaturday ? 0 : since_saturday + 1;
    since_sunday = weekday_of(day) == kSunday ? 0 : since_sunday + 1;
    *out++ =
        std::sqrt(std::max(since_saturday, since_sunday) <= kDaysToShowWeekends ? 365.0 : 252.0);
  });
  const Series at_ends = last_in({days, roots}, window);
  return calculate(kMultiply, &figures, &at_ends);
}

// The calendar days that each return took. The first is taken to follow a weekday's close.
Series days_taken(const Days& days) {
  Values taken(days.size());
  double* out = taken.data();
  Day before = days.first() - (weekday_of(days.first()) == 1 ? 3 : 1);
  days.for_each([&](Day day) { *out++ = day - std::exchange(before, day); });
  return {days, taken};
}

// Some days take a holding that has a share s of its peak to a share of min(left, s * end). On the
// way, its least share is min(kept, s * trough).
struct DrawdownFold {
  struct Total {
    double end;
    double trough;
    double left;
    double kept;
  };
  static constexpr Total kNothing{1, 1, 1, 1};
  static Total of(double growth) { return {growth, growth, 1, 1}; }
  static Total combine(const Total& a, const Total& b) {
    return {a.end * b.end, least(a.trough, a.end * b.trough), least(b.left, a.left * b.end),
            least(least(a.kept, b.kept), a.left * b.trough)};
  }
  // The compiler gives std::min a branch here, which the prices make impossible to predict.
  static double least(double a, double b) {
    using Pair = double __attribute__((vector_size(16)));
    const Pair x{a, a};
    const Pair y{b, b};
    return (x < y ? x : y)[0];
  }
};

}  // namespace

Series compound_return(const Series& returns, Window window) {
  const Series growth = growth_over(returns, window);
  return calculate(kSubtract, &growth, 1.0);
}

Series annual_return(const Series& returns, Window window) {
  if (returns.days.empty()) return {};
  const Series growth = growth_over(returns, window);
  const Series days = mimsy::window(Fold::kSum, days_taken(returns.days), window);
  const Series periods_in_year = calculate(kDivide, 365.25, &days);
  const Series yearly = calculate(kPower, &growth, &periods_in_year);
  return calculate(kSubtract, &yearly, 1.0);
}

Series volatility(const Series& returns, Window window) {
  return made_yearly(sample_deviation(returns, window), returns.days, window);
}

Series sharpe_ratio(const Series& returns, Window window) {
  const Series mean = mimsy::window(Fold::kAverage, returns, window);
  const Series deviation = sample_deviation(returns, window);
  return made_yearly(calculate(kDivide, &mean, &deviation), returns.days, window);
}

// A holding cannot lose more than all that it has.
Series max_drawdown(const Series& returns, Window window) {
  const Series kept = fold_windows<DrawdownFold>(
      returns.days, window,
      [&](size_t i, size_t) { return DrawdownFold::of(std::max(1 + returns.values[i], 0.0)); },
      [](const DrawdownFold::Total& total, size_t) { return std::min(total.kept, total.trough); });
  return calculate(kSubtract, 1.0, &kept);
}

}  // namespace mimsy
