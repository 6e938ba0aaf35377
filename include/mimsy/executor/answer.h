// The answer to one call of mimsy() or its kin: its translation, and the engine that runs that.
#pragma once

#include <span>

#include "mimsy/chart/panels.h"
#include "mimsy/engine/backtest_run.h"
#include "mimsy/engine/execution.h"
#include "mimsy/engine/table_sinks.h"
#include "mimsy/executor/database.h"
#include "mimsy/executor/layout.h"
#include "mimsy/language/statement.h"
#include "mimsy/pg/boundary.h"

namespace mimsy::english {
class Reading;
}

namespace mimsy::postgres {

enum class Shape {
  kLong,          // mimsy(): a row for each value
  kWide,          // mimsy.rows(): a column for each attribute
  kWatched,       // mimsy.watched(): as kLong, but it takes no command
  kDrawn,         // mimsy.graph(): whichever of these suits the statement
  kSummary,       // mimsy.summary()
  kSheet,         // mimsy.factor()
  kCorrelations,  // mimsy.correlations()
  // These three take only a backtest.
  kStatistics,  // mimsy.backtest()
  kTrades,      // mimsy.trades()
  kOrders,      // mimsy.orders()
};

// Any statement that changes something is an error.
const language::Query& require_query(const language::Statement& statement);
// Null if the statement is a command.
const language::Query* plain_query(const language::Statement& statement);

// It lives in the current memory context. Unless the transaction aborts, close() must be called.
class Answer {
 public:
  enum class Mode {
    kRun,
    kAnalyze,  // each step is timed
    kExplain,  // nothing is run, not even a command
  };

  // With the long shape the text may be a command, which is carried out now and has no rows.
  // `columns` are those that the caller of mimsy.rows() expects.
  Answer(const language::Request& request, Shape shape, TupleDesc columns = nullptr,
         Mode mode = Mode::kRun);

  const Layout& layout() const { return layout_; }
  // These three are null for a command.
  const engine::Plan* plan() const { return database_ ? &translation_.plan : nullptr; }
  const Database* database() const { return database_.get(); }
  const engine::PlanStatistics* statistics() {
    if (backtest_) return &backtest_->statistics();
    return execution_ ? &execution_->statistics() : nullptr;
  }

  // Gives some rows, or false at the end. Helper threads work ahead only if the caller `wants_all`.
  bool next(RowBlock& block, bool wants_all = true);
  // As RowSink::format_with(). It must be called before next().
  void format_with(std::function<void(RowBlock&)> format);
  // Puts all the rows in a store with the caller's columns. It is the only way to have a summary's.
  void store_in(Tuplestorestate* store, TupleDesc columns);
  // In place of all those, for the drawn shape.
  chart::Chart draw();
  void close();

 private:
  void translate(const language::Query& query, Shape shape);
  bool next_from_engine(RowBlock& block, bool wants_all);
  // A tear sheet, a matrix and a summary give all their rows at once.
  void finish_table(const engine::TableSink::TakeRow& take);
  void finish_summary(const std::function<void(const SummaryRow&)>& take);

  // These are in answer_chart.cpp.
  void prepare_to_draw(const english::Reading& reading, const language::Request& typed);
  chart::Chart draw_rows();
  chart::Chart draw_table();
  chart::Chart draw_backtest();

  // The statement's own, unless a table was replaced while this waited for it.
  Snapshot snapshot_ = nullptr;
  std::unique_ptr<const Database> database_;
  // While these are open, the session cannot truncate or rewrite them.
  std::vector<Relation> tables_;
  language::Translation translation_;
  Layout layout_{};
  std::string title_;
  std::vector<chart::Meaning> meanings_;  // of the attributes, if they are to be drawn
  std::optional<engine::RowSink> rows_;
  std::optional<OrderedRows> ordered_;
  bool has_all_rows_ = false;  // in ordered_
  std::optional<engine::SummarySink> summary_;
  std::unique_ptr<engine::TableSink> table_;
  std::optional<engine::Execution> execution_;
  std::optional<engine::BacktestRun> backtest_;  // in place of all those
};

// They are the text, its parameters as jsonb, and perhaps a value of mimsy.datasets. The text lasts
// as long as its datum and the current memory context.
language::Request request_of(std::span<const NullableDatum> arguments);

inline language::Request request_of(FunctionCallInfo fcinfo) {
  return request_of({&fcinfo->args[0], static_cast<size_t>(PG_NARGS())});
}

}  // namespace mimsy::postgres
