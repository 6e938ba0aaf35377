// Runs a backtest, and gives the rows of its report.
//
// With an account for each stock, it is one pass, whose threads simulate as they go. With a shared
// account, one pass gathers the signals, and a second the prices of the days on which a stock may
// be held. The trials then run side by side on those.
#pragma once

#include "mimsy/backtest/samples.h"
#include "mimsy/engine/backtest_sinks.h"
#include "mimsy/engine/execution.h"

namespace mimsy::engine {

class BacktestRun {
 public:
  // Both plans must outlast it. Nothing is run yet.
  BacktestRun(const Plan& plan, const BacktestPlan& backtest, const Context& context);

  // Gives some rows, or false at the end. The rest is as in BlockSink and PassRun.
  bool next(RowBlock& block, bool wants_all);
  // In place of rows, for one account whose report is a journal. Each trade is in the shares of its
  // day.
  std::vector<Entry> make_journal();
  // In place of next(), for a study of statistics. A shared account also gives its equity and
  // trades.
  void give_reports(const std::function<void(backtest::Report, const RowBlock&)>& take);
  // What 1 in the benchmark has grown to, or an empty series.
  const Series& benchmark() const { return benchmark_; }
  // A property in the currency of the account.
  Series read(const std::string& symbol, const std::string& property) const;
  void format_with(std::function<void(RowBlock&)> format);
  const PlanStatistics& statistics() { return execution_->statistics(); }

 private:
  using Write = std::function<void(const backtest::Calendar&, const backtest::Samples&)>;

  void run_shared(const Write& write);
  void make_choices(const Days& judged);
  void gather_prices();
  // Each of these is a part of the progress, from `from` up to `to`.
  void finish_pass(Execution& execution, double from, double to) const;
  RunJobs jobs_between(double from, double to) const;
  void note_gaps_in_mix() const;
  void give_notices(const Census& census) const;

  const BacktestPlan& backtest_;
  const backtest::Study& study_;
  Context context_;
  Series benchmark_;
  // It has either the first of these, or the next two.
  std::optional<SeparateAccounts> separate_;
  std::optional<SharedStocks> shared_;
  std::optional<SignalSink> signals_;
  std::optional<Execution> execution_;
  std::deque<RowBlock> blocks_;
  bool has_finished_ = false;
};

}  // namespace mimsy::engine
