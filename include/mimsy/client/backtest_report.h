// A backtest's results for people: its statistics beside the benchmark's, and its graph.
#pragma once

#include "mimsy/chart/chart.h"
#include "mimsy/client/table.h"

namespace mimsy::client {

class BacktestReport {
 public:
  // Runs the backtest. `request` is its text and parameters, and must outlast the report.
  BacktestReport(Session& session, std::span<const Parameter> request, std::string benchmark);

  // A table with a row for each set of parameters, sample and stock, unless there is only one.
  void write_rows(const Write& write) const;

  // These two are for one account, with the chosen parameters. They run it again, and its
  // benchmark.
  void write_statistics(const Write& write);
  chart::Chart graph();

 private:
  using Row = std::vector<std::string>;

  const Row& chosen() const;
  // The backtest that just holds the benchmark on the same days, if that has them all.
  std::optional<std::string> benchmark_query() const;

  Session& session_;
  std::span<const Parameter> request_;
  std::string benchmark_;
  std::vector<Row> rows_;
};

}  // namespace mimsy::client
