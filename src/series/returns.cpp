// Returns, and the yearly figures that CRSP derives from them.
#include "mimsy/series/returns.h"

#include <numeric>

#include "mimsy/series/spread.h"
#include "mimsy/series/windows.h"

namespace mimsy {
namespace {

constexpr size_t kFewestObservations = 100;

// The indexes of a year's days.
std::pair<size_t, size_t> year_in(const Days& days, int year) {
  const auto start = [&](int y) { return days.count_before(to_day(std::chrono::year(y) / 1 / 1)); };
  return {start(year), start(year + 1)};
}

// Gives each of `days` figure(begin, end), where those are the indexes of the year before in
// `observed`.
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

// Without the divisor, which cancels.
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

}  // namespace

Series returns_of(const Series& prices, const Series& proceeds) {
  const Series before = shift(prices, -1);
  const Series percent = calculate(Arithmetic::kPercentChange, &proceeds, &before);
  return calculate(Arithmetic::kDivide, &percent, 100.0);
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
