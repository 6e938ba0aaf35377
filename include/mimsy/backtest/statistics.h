// The statistics of a run.
#pragma once

#include "mimsy/backtest/account.h"

namespace mimsy::backtest {

// Rates are fractions, and NaN is no value.
struct Statistics {
  double final_equity = NAN;
  double total_return = NAN;
  double cagr = NAN;
  double volatility = NAN;
  double sharpe = NAN;
  double sortino = NAN;
  double max_drawdown = NAN;
  double exposure = NAN;
  double turnover = NAN;
  double costs = NAN;
  double trades = NAN;
  double win_rate = NAN;
  double profit_factor = NAN;
  double benchmark_cagr = NAN;
  double alpha = NAN;
  double beta = NAN;
  double deflated_sharpe = NAN;

  // These are of the daily returns, for the deflated Sharpe ratio.
  double returns = 0;
  double daily_sharpe = NAN;
  double skew = NAN;
  double kurtosis = NAN;
};

Statistics statistics_of(const Run& run, const Outcome& outcome);

// Gives each of a sweep's trials the probability that its Sharpe ratio is above the best that so
// many trials would reach by luck (Bailey and López de Prado, 2014).
void deflate(std::span<Statistics> trials);

// Totals over the days of a curve, and over the returns between them.
struct CurveSums {
  double equity;
  double least_equity;
  double exposure;
  double least_kept;  // of the peak before
  // Of the returns, their squares, cubes and fourth powers, and of the losses' squares.
  std::array<double, 4> powers;
  double losses;
  // Of the benchmark's returns, their squares, and their products with the curve's.
  double benchmark;
  double benchmark_squares;
  double products;
};

// `start` is the first peak. `benchmark_ratios` is null, or has 1 plus a return for each day but
// the first.
CurveSums sums_of(const Curve& curve, double start, const double* benchmark_ratios);

}  // namespace mimsy::backtest
