// Returns, and the yearly figures that CRSP derives from them.
#include "mimsy/market/returns.h"

#include <numeric>

#include "mimsy/market/splits.h"
#include "mimsy/series/folds.h"
#include "mimsy/series/windows.h"
#include "mimsy/text.h"

namespace mimsy {
namespace {

constexpr size_t kFewestObservations = 100;

// The indexes [begin, end) of the days that fall in `year`.
std::pair<size_t, size_t> year_in(const Days& days, int year) {
  const auto start = [&](int y) { return days.count_before(to_day(std::chrono::year(y) / 1 / 1)); };
  return {start(year), start(year + 1)};
}

// Gives each of `days` the value figure(begin, end), where [begin, end) are the indexes in
// `observed` of the previous calendar year.
template <class Figure>
Series from_year_before(const Days& days, const Days& observed, Figure figure) {
  Values values(days.size());
  for (size_t next = 0; next < days.size();) {
    const int year = year_of(days.at(next));
    const auto [begin, end] = year_in(observed, year - 1);
    const size_t last = year_in(days, year).second;
    std::fill(&values[next], &values[last],
              end - begin >= kFewestObservations ? figure(begin, end) : NAN);
    next = last;
  }
  return keep_finite(days, values);
}

Series logs_of(const Series& returns) {
  Values logs(returns.size());
  for (size_t i = 0; i < logs.size(); ++i) logs[i] = std::log1p(returns.values[i]);
  return keep_finite(returns.days, logs);
}

// The covariance without its divisor, which cancels in a beta.
double covariance(std::span<const double> x, std::span<const double> y) {
  const auto mean = [](std::span<const double> v) {
    return std::accumulate(v.begin(), v.end(), 0.0) / static_cast<double>(v.size());
  };
  const double x_mean = mean(x);
  const double y_mean = mean(y);
  double sum = 0;
  for (size_t i = 0; i < x.size(); ++i) sum += (x[i] - x_mean) * (y[i] - y_mean);
  return sum;
}

// The return per 1 invested, from the previous day's price to the day's `proceeds`.
Series returns_of(const Series& prices, const Series& proceeds) {
  const Series before = shift(prices, -1);
  return calculate(Arithmetic::kRelativeChange, &proceeds, &before);
}

Series without_days(const Series& series, const std::vector<Day>& days) {
  return days.empty() ? series : series.without(Days::of(days));
}

// Leaves out a dividend that is larger than the price and does not lower it, as when one in pence
// comes with prices in pounds.
Series possible_dividends(const Series& dividends, const Series& close) {
  std::vector<Day> impossible;
  dividends.for_each([&](Day day, double amount) {
    if (is_impossible_dividend(close, day, amount, 1)) impossible.push_back(day);
  });
  return without_days(dividends, impossible);
}

// What the returns have beyond the changes of the close. Rounded prices make that a little above or
// below 0 on every day, so it counts only where it is well beyond the recent values below 0.
Series implied_dividends(const Series& close, const Series& returns) {
  constexpr double kLeastYield = 1e-5;
  constexpr double kMostNoise = 1e-3;
  constexpr double kFading = 0.98;
  if (returns.days.empty()) return {};
  const Values gains = returns.spread_over(close.days);
  std::vector<Point> implied;
  double noise = 0;
  for (size_t i = 1; i < close.size(); ++i) {
    const double before = close.values[i - 1];
    const double yield = gains[i] + 1 - close.values[i] / before;
    if (!(before > 0) || std::isnan(yield)) continue;
    if (yield > std::max(4 * noise, kLeastYield))
      implied.push_back({close.days.at(i), yield * before});
    noise = std::max(noise * kFading, std::min(-yield, kMostNoise));
  }
  return series_of(std::move(implied));
}

// The days whose return must come from the close, and not from the adjusted close.
std::vector<Day> days_for_close(const Series& close, const Series& adjusted,
                                const Series& dividends) {
  std::vector<Day> days = adjusted.days.first_from(close.days - adjusted.days).list();
  dividends.for_each([&](Day day, double amount) {
    const size_t next = close.days.count_before(day);
    if (next == 0 || next == close.size()) return;
    days.push_back(close.days.at(next));
    // The adjusted close may show the dividend a few days off, and it must not count twice.
    const double yield = amount / close.values[next - 1];
    const auto factor = [&](size_t at) {
      return value_on(adjusted, close.days.at(at)) / close.values[at];
    };
    const auto has_it = [&](size_t at) {
      return std::abs(1 - factor(at - 1) / factor(at) - yield) < yield / 4;
    };
    constexpr size_t kReach = 3;
    if (has_it(next)) return;
    for (size_t at = std::max(next, kReach + 1) - kReach;
         at <= std::min(next + kReach, close.size() - 1); ++at) {
      if (has_it(at)) days.push_back(close.days.at(at));
    }
  });
  return sorted_unique(std::move(days));
}

}  // namespace

bool is_impossible_dividend(const Series& close, Day day, double amount, double least_yield) {
  const double before = value_before(close, day);
  return before > 0 && amount > before * least_yield &&
         before - value_from(close, day) < amount / 3;
}

Series daily_returns(const Series& close, const Series& adjusted, const Series& dividends) {
  Series returns = adjusted.days.empty() ? Series() : returns_of(adjusted, adjusted);
  if (!close.days.empty()) {
    const Series plain =
        returns_of(close, dividends.days.empty()
                              ? close
                              : with_dividends(close, possible_dividends(dividends, close)));
    returns =
        returns.days.empty()
            ? plain
            : fill_gaps(without_days(returns, days_for_close(close, adjusted, dividends)), plain);
  }
  return without_days(returns, days_after_long_gaps(close.days | adjusted.days));
}

Series payouts_of(const Series& close, const Series& dividends, const Series& returns) {
  std::vector<Point> paid;
  possible_dividends(dividends, close).for_each([&](Day day, double amount) {
    const size_t next = close.days.count_before(day);
    if (next == close.size()) return;
    const Day payday = close.days.at(next);
    if (paid.empty() || paid.back().day != payday) paid.push_back({payday, 0});
    paid.back().value += amount;
  });
  return fill_gaps(series_of(std::move(paid)), implied_dividends(close, returns));
}

Series yearly_deviation(const Series& returns) {
  return from_year_before(returns.days, returns.days, [&](size_t begin, size_t end) {
    return SpreadFold::of(returns.values.span().subspan(begin, end - begin))
        .deviation()
        .value_or(NAN);
  });
}

MarketReturns::MarketReturns(const Series& returns) : daily(logs_of(returns)) {
  if (daily.size() < 3) return;
  const Series sums{daily.days.slice(1, daily.size() - 1), window(Fold::kSum, daily, {3}).values};
  const std::vector<Day> days = daily.days.list();
  std::vector<Day> inside;
  for (size_t i = 1; i + 1 < days.size(); ++i) {
    if (year_of(days[i - 1]) == year_of(days[i + 1])) inside.push_back(days[i]);
  }
  three_day.days = Days::of(inside);
  three_day.values = sums.on(three_day.days);
}

Series yearly_beta(const Series& returns, const MarketReturns& market) {
  const Series logs = logs_of(returns);
  const Days observed = logs.days & market.three_day.days;
  const Values stock = logs.on(observed);
  const Values daily = market.daily.on(observed);
  const Values three_day = market.three_day.on(observed);
  return from_year_before(returns.days, observed, [&](size_t begin, size_t end) -> double {
    const auto year = [&](const Values& values) {
      return values.span().subspan(begin, end - begin);
    };
    const auto [least, most] = std::ranges::minmax(year(three_day));
    if (compare_constants(Comparison::kEqual, least, most) == true) return NAN;
    return covariance(year(stock), year(three_day)) / covariance(year(daily), year(three_day));
  });
}

}  // namespace mimsy
