// The statistics of a run, from the totals of its curve and its trades.
#include "mimsy/backtest/statistics.h"

#include <numbers>

namespace mimsy::backtest {
namespace {

// Squared returns that add up to less than this are only rounding.
constexpr double kLeastSquares = 1e-26;

double yearly_rate(double growth, double years) {
  return years > 0 && growth >= 0 ? std::pow(growth, 1 / years) - 1 : NAN;
}

// The summed squares of some numbers' deviations from their mean. It is 0 if they all tie.
double squared_deviations(double sum, double squares, double count) {
  const double deviations = squares - sum * sum / count;
  return deviations > std::max(1e-13 * squares, kLeastSquares) ? deviations : 0;
}

void add_risk(Statistics& figures, const CurveSums& sums, double days_in_year) {
  const double count = figures.returns;
  const auto [sum, squares, cubes, fourths] = sums.powers;
  const double mean = sum / count;
  const double deviations = squared_deviations(sum, squares, count);
  const double deviation = std::sqrt(deviations / (count - 1));
  figures.volatility = deviation * std::sqrt(days_in_year);
  figures.daily_sharpe = deviation > 0 ? mean / deviation : NAN;
  figures.sharpe = figures.daily_sharpe * std::sqrt(days_in_year);
  figures.sortino =
      sums.losses > kLeastSquares ? mean * std::sqrt(days_in_year * count / sums.losses) : NAN;

  const double variance = deviations / count;
  figures.skew = ((cubes - 3 * mean * squares) / count + 2 * mean * mean * mean) /
                 (variance * std::sqrt(variance));
  figures.kurtosis = ((fourths - 4 * mean * cubes + 6 * mean * mean * squares) / count -
                      3 * mean * mean * mean * mean) /
                     (variance * variance);
}

void add_alpha_and_beta(Statistics& figures, const CurveSums& sums, double days_in_year) {
  const double count = figures.returns;
  const double deviations = squared_deviations(sums.benchmark, sums.benchmark_squares, count);
  if (deviations == 0) return;
  figures.beta = (sums.products - sums.powers[0] * sums.benchmark / count) / deviations + 0;
  figures.alpha = (sums.powers[0] - figures.beta * sums.benchmark) / count * days_in_year + 0;
}

double normal_probability(double z) { return std::erfc(-z / std::numbers::sqrt2) / 2; }

// The z that a standard normal variable exceeds with this probability, which is at most a half.
// Newton's method climbs to it from 0 without overshooting.
double normal_bound(double probability) {
  constexpr int kRounds = 40;
  double z = 0;
  for (int round = 0; round < kRounds; ++round) {
    const double density = std::exp(-z * z / 2) * std::numbers::inv_sqrtpi / std::numbers::sqrt2;
    z += (normal_probability(-z) - probability) / density;
  }
  return z;
}

}  // namespace

Statistics statistics_of(const Run& run, const Outcome& outcome) {
  const Calendar& calendar = run.calendar;
  const auto& [curve, totals, trades, journal, orders] = outcome;
  const size_t first = run.first();
  const size_t last = run.end - 1;
  const auto days = static_cast<double>(run.end - first);
  const double years = (calendar.days.at(last) - calendar.days.at(first)) / 365.25;
  const double start = run.stages.front().rules->start;
  const double benchmark =
      calendar.benchmark.size() == 0 ? NAN : calendar.benchmark[last] / calendar.benchmark[first];
  const bool has_benchmark = std::isfinite(benchmark);
  const CurveSums sums =
      sums_of(curve, start, has_benchmark ? calendar.benchmark_ratios.data() + first : nullptr);

  Statistics figures;
  figures.final_equity = curve.equity_at(last - first);
  figures.total_return = figures.final_equity / start - 1;
  figures.cagr = yearly_rate(figures.final_equity / start, years);
  figures.max_drawdown = 1 - sums.least_kept;
  figures.costs = totals.costs;
  figures.trades = static_cast<double>(totals.count);
  figures.win_rate = static_cast<double>(totals.wins) / static_cast<double>(totals.closed);
  figures.profit_factor = totals.gains / totals.losses;
  figures.benchmark_cagr = yearly_rate(benchmark, years);
  // An account that has lost all it had has no returns.
  if (sums.least_equity <= kTie * start) return figures;
  figures.exposure = sums.exposure / days;
  figures.turnover = totals.traded / 2 / (sums.equity / days) / years;
  figures.returns = days - 1;
  if (figures.returns < 2) return figures;
  add_risk(figures, sums, calendar.days_in_year);
  if (has_benchmark) add_alpha_and_beta(figures, sums, calendar.days_in_year);
  return figures;
}

void deflate(std::span<Statistics> trials) {
  double count = 0;
  double sum = 0;
  double squares = 0;
  for (const Statistics& trial : trials) {
    if (std::isnan(trial.daily_sharpe)) continue;
    ++count;
    sum += trial.daily_sharpe;
    squares += trial.daily_sharpe * trial.daily_sharpe;
  }
  if (count < 2) return;
  using std::numbers::e, std::numbers::egamma;
  const double by_luck =
      std::sqrt(squared_deviations(sum, squares, count) / (count - 1)) *
      ((1 - egamma) * normal_bound(1 / count) + egamma * normal_bound(1 / (count * e)));
  for (Statistics& trial : trials) {
    const double sharpe = trial.daily_sharpe;
    const double variance = (1 - trial.skew * sharpe + (trial.kurtosis - 1) / 4 * sharpe * sharpe) /
                            (trial.returns - 1);
    trial.deflated_sharpe = normal_probability((sharpe - by_luck) / std::sqrt(variance));
  }
}

}  // namespace mimsy::backtest
