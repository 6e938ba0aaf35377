// A market in memory, on which plans run with no server.
#pragma once

#include <random>

#include "mimsy/engine/backtest_run.h"
#include "mimsy/engine/execution.h"
#include "mimsy/engine/helpers.h"
#include "mimsy/engine/shard_task.h"
#include "mimsy/language/parser.h"
#include "mimsy/language/translator.h"
#include "small_catalog.h"

namespace mimsy::engine {

// It has the properties of SmallCatalog, as random walks from 2020-01-01 on, with some days
// missing.
class MemorySource : public Source, public std::enable_shared_from_this<MemorySource> {
 public:
  MemorySource(size_t stocks, int days) : Source(described(), 0) {
    std::mt19937 random(stocks);  // NOLINT(cert-msc51-cpp): tests repeat
    for (size_t i = 0; i < stocks; ++i) {
      std::vector<Series>& columns = stocks_[i == 0   ? "IBM"
                                             : i == 1 ? "SP500"
                                                      : fmt::format("S{}", i)];
      for (double price = 100; columns.size() < shape().properties.size(); price = 100) {
        Values values(days);
        for (int day = 0; day < days; ++day) {
          price *= 1 + std::normal_distribution(0.0, 0.02)(random);
          values[day] = random() % 50 == 0 ? NAN : price;
        }
        columns.push_back(keep_finite(Days::all_in({kStart, kStart + days - 1}), values));
      }
    }
  }

  Days days_of(std::string_view symbol) override {
    return read(symbol, 0, {}).value_or(PartialSeries{}).series.days;
  }

  std::optional<PartialSeries> read(std::string_view symbol, size_t property,
                                    Focus /*focus*/) override {
    if (symbol == only_on_main_thread) require_main_thread();
    const auto found = stocks_.find(symbol);
    if (found == stocks_.end()) return {};
    return PartialSeries{found->second[property], {}};
  }

  std::shared_ptr<SeriesReader> prefetch(std::span<const std::string> /*symbols*/) override {
    return shared_from_this();
  }

  static inline const Day kStart = *make_day(2020, 1, 1);
  std::string only_on_main_thread;

 private:
  static SourceShape described() {
    SourceShape shape{};
    for (const std::string& name : language::SmallCatalog().properties())
      shape.properties.push_back({name, name, 0, usual_scaling(name)});
    return shape;
  }

  std::vector<std::string> list_symbols() override {
    std::vector<std::string> symbols;
    for (const auto& [symbol, columns] : stocks_) symbols.push_back(symbol);
    return symbols;
  }

  std::map<std::string, std::vector<Series>, std::less<>> stocks_;
};

inline Attached attached(std::shared_ptr<Source> source) {
  return {{{{std::move(source)}, {}}}, {}};
}

// The same stocks, whose tasks go as bytes to three shards.
class ShardedMemory final : public MemorySource, public Shards {
 public:
  ShardedMemory(size_t stocks, int days)
      : MemorySource(stocks, days),
        away_(attached(std::make_shared<MemorySource>(stocks, days)), {kLastDay}) {}

  Shards* shards() override { return this; }
  size_t shard_count() const override { return 3; }
  std::optional<size_t> shard_of(std::string_view symbol) override { return symbol.back() % 3; }
  bool restates(std::string_view /*property*/) const override { return false; }

  void run(std::span<const packing::Bytes> tasks, const TakeRecord& take) const override {
    for (size_t shard = 0; shard < tasks.size(); ++shard) {
      if (tasks[shard].empty()) continue;
      packing::ByteReader in(tamper ? tampered_ = tamper(tasks[shard]) : tasks[shard]);
      ShardTask(in).run({away_, nullptr}, std::bind_front(std::cref(take), shard));
    }
  }

  std::function<packing::Bytes(const packing::Bytes&)> tamper;

 private:
  Market away_;
  mutable packing::Bytes tampered_;
};

// Every stock but the last is in one of three sectors, and the group has every other stock from
// February on.
class SmallHost final : public Host, public ThreadPolicy {
 public:
  SmallHost(std::shared_ptr<Source> source, size_t helpers)
      : market_(attached(std::move(source)), {kLastDay}), helpers_(helpers) {
    const std::vector<std::string> symbols = market_.symbols();
    for (size_t i = 0; i + 1 < symbols.size(); ++i) {
      sectors_[symbols[i]] = std::to_string(i % 3);
      if (i % 2 == 0)
        group_[symbols[i]] = {Days::of(std::array{MemorySource::kStart + 31}), Values(1, 1)};
    }
  }

  const std::vector<std::string>& stocks_and_funds() const override {
    return stocks_.get([&] { return market_.symbols(); });
  }
  const Group& group(std::string_view /*name*/) const override { return group_; }
  const Labels& labels_in(std::string_view /*column*/) const override { return sectors_; }
  Series series_of(const PortfolioSeries& step) const override {
    return portfolio_series(
        step.function, std::array{Entry{Entry::Action::kHolding, {}, "IBM", 2, 90}}, {}, market_);
  }
  Frame::Result run_sql(const SqlExpression& /*expression*/,
                        const ValuePtr& /*input*/) const override {
    throw Error(sqlstate::kUnsupported, "there is no server");
  }

  size_t reserve(Clock::duration /*work*/) override { return helpers_; }
  void release() override {}
  // With an odd number of helpers, they are left all the work.
  bool does_main_take_part() const override { return helpers_ % 2 == 0; }

  // A line for each value of a query or of a backtest's reports, or each row of a summary, with
  // every bit of its numbers.
  std::vector<std::string> answer(std::string_view text) {
    const language::SmallCatalog catalog;
    const auto query = std::get<language::Query>(language::parse({text}, catalog.today()));
    const bool summarizes = query.verb == "summarize";
    language::Translation translation = translate(
        query, catalog, summarizes ? language::Purpose::kSummary : language::Purpose::kRows);
    const Plan& plan = translation.plan;
    const auto run = [&](Sink& sink) {
      Execution execution(plan, {market_, this, this}, sink);
      execution.finish();
      statistics = execution.statistics();
    };
    std::vector<std::string> lines;
    if (summarizes) {
      SummarySink sink(plan.steps, std::get<EventSummary>(plan.answer.output), {});
      run(sink);
      sink.summary().finish(
          [&](const SummaryRow& row) {
            lines.push_back(fmt::format("{} {} {} {} {} {}", row.key.value_or("none"), row.step,
                                        row.statistics.count, row.statistics.mean, row.statistics.t,
                                        row.baseline));
          },
          jobs_with_helpers(this));
      return lines;
    }
    const auto add_lines = [&](const RowBlock& block) {
      for_each_value(block, [&](size_t row, size_t attribute) {
        lines.push_back(fmt::format("{} {} {}", block.symbol_of(row), format_day(block.dates[row]),
                                    block.values[attribute][row]));
      });
    };
    if (translation.backtest) {
      using enum backtest::Report;
      for (const backtest::Report report : {kStatistics, kEquity, kTrades, kOrders}) {
        translation.backtest->study.report = report;
        BacktestRun backtest(plan, *translation.backtest, {market_, this, this});
        for (RowBlock block; backtest.next(block, true);) add_lines(block);
      }
      return lines;
    }
    RowSink sink(plan.steps, plan.answer.rows());
    run(sink);
    for (RowBlock block; sink.pop(block);) add_lines(block);
    return lines;
  }

  PlanStatistics statistics;

 private:
  Market market_;
  size_t helpers_;
  Group group_;
  Labels sectors_;
  Once<std::vector<std::string>> stocks_;
};

}  // namespace mimsy::engine
