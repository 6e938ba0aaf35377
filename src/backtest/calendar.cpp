// Lays the benchmark and the interest rates on the days of a test.
#include "mimsy/series/calendar.h"
#include "mimsy/backtest/stocks.h"
#include "mimsy/error.h"
#include "mimsy/series/period.h"

namespace mimsy::backtest {
namespace {

constexpr int kSaturday = 6;
constexpr int kSunday = 7;

Values rates_on(const Days& days, const Series& rates) {
  Values known = last_known(rates, days).spread_over(days);
  const auto all = known.span();
  if (const auto high = std::ranges::find_if(all, [](double rate) { return std::abs(rate) > 1; });
      high != all.end()) {
    throw Error(sqlstate::kOutOfRange, "cash would earn {:g}% a year on {}", 100 * *high,
                format_day(days.at(high - all.begin())))
        .with_hint(R"(If the series is in percent, write "* 1%" after it.)");
  }
  return known;
}

}  // namespace

Series growth_of(const Days& closes, const Series& returns) {
  const Values daily = returns.spread_over(closes);
  Values growth(closes.size());
  double so_far = 1;
  for (size_t i = 0; i < growth.size(); ++i)
    growth[i] = so_far *= std::isnan(daily[i]) ? 1 : 1 + daily[i];
  return keep_finite(closes, growth);
}

Calendar make_calendar(Days days, const Series& growth, std::span<const Series> rates) {
  const bool has_weekends = on_weekday(days, kSunday).size() > days.size() / 14 &&
                            on_weekday(days, kSaturday).size() > days.size() / 14;
  Calendar calendar{std::move(days), has_weekends ? 365.0 : 252.0};
  const Days& all = calendar.days;
  for (const Series& series : rates) calendar.rates.push_back(rates_on(all, series));
  if (growth.days.empty() || all.size() < 2) return calendar;
  const Days covered = all.between({kFirstDay, growth.days.last() + kFinalDays});
  const Values& level = calendar.benchmark = last_known(growth, covered).spread_over(all);
  const size_t count = all.size() - 1;
  calendar.benchmark_ratios =
      calculate(Arithmetic::kDivide, level.slice(1, count + 1), level.slice(0, count), count)
          .values;
  return calendar;
}

}  // namespace mimsy::backtest
