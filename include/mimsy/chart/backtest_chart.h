// The chart of a backtest: its equity, drawdown and trades, and a sweep's heat maps.
#pragma once

#include <set>

#include "mimsy/backtest/reports.h"
#include "mimsy/chart/reports.h"

namespace mimsy::chart {

class BacktestChart {
 public:
  // The study must outlast it.
  explicit BacktestChart(const backtest::Study& study);

  // With an account for each stock, it takes only the statistics.
  void add(backtest::Report report, const RowBlock& block);
  // The symbol of all the trades, if they have only one.
  std::optional<std::string> traded_symbol() const;

  // `benchmark` is what 1 grew to, and `closes` are those of the traded symbol. Either may be
  // empty.
  Chart finish(const Series& benchmark, const Series& closes);

 private:
  // A row of the statistics.
  struct Result {
    const backtest::Trial* trial;
    std::string sample;
    std::string symbol;
    double sharpe;
    double cagr;
  };

  void add_statistics(const RowBlock& block);
  void add_trades(const RowBlock& block);
  Chart of_account(const Series& benchmark, const Series& closes);
  Chart of_stocks() const;
  std::vector<HeatMap> of_sweep();

  const backtest::Study& study_;
  std::map<std::string_view, const backtest::Trial*> trials_;  // by label
  std::vector<Result> results_;
  Trace equity_{"equity"};
  Trace drawdown_{"drawdown", {}, 0, Trace::Shape::kArea, kRed};
  Trace buys_{"buy", {}, 0, Trace::Shape::kBuys, kGreen};
  Trace sells_{"sell", {}, 0, Trace::Shape::kSells, kRed};
  std::set<std::string, std::less<>> symbols_;  // of the trades
};

}  // namespace mimsy::chart
