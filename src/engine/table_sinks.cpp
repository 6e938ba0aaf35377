// The sinks of a tear sheet and of a correlation matrix.
#include "mimsy/engine/table_sinks.h"

#include "mimsy/backtest/stocks.h"
#include "mimsy/interrupt.h"
#include "mimsy/series/indicators.h"

namespace mimsy::engine {
namespace {

Series values_on(const Attribute& attribute, const Frame& frame, const Days& days) {
  return between(frame.value(std::get<Ref>(attribute.value)), days.range())->series().only_on(days);
}

class SheetSink final : public TableSink {
 public:
  // A part has no sheet, and holds what it is given.
  SheetSink(const Rows& rows, std::unique_ptr<FactorSheet> sheet)
      : rows_(rows), sheet_(std::move(sheet)) {}

  void add(const StockResults& stock) override {
    FactorSheet::Stock own{
        backtest::growth_of(stock.stock->whole("close").days, stock.stock->whole("ret")),
        whole(stock.frame.value(rows_.dates))->condition().holds,
        {}};
    for (size_t i = 0; i + 1 < rows_.attributes.size(); ++i)
      own.factors.push_back(values_on(rows_.attributes[i], stock.frame, own.considered));
    keep(std::move(own));
  }

  std::unique_ptr<Sink> make_part() const override {
    return std::make_unique<SheetSink>(rows_, nullptr);
  }
  void merge(Sink& part) override {
    for (FactorSheet::Stock& stock : static_cast<SheetSink&>(part).held_) keep(std::move(stock));
  }

  void finish(const RunJobs& run_jobs, const TakeRow& take) override {
    sheet_->finish(run_jobs,
                   [&](size_t factor, int horizon, std::string_view statistic, double value) {
                     take({rows_.attributes[factor].name, horizon, statistic, value});
                   });
  }

 private:
  void keep(FactorSheet::Stock stock) {
    rows += stock.considered.size();
    sheet_ != nullptr ? sheet_->add(stock) : held_.push_back(std::move(stock));
  }

  const Rows& rows_;
  std::unique_ptr<FactorSheet> sheet_;
  std::vector<FactorSheet::Stock> held_;
};

class CorrelationSink final : public TableSink {
 public:
  explicit CorrelationSink(const Rows& rows) : rows_(rows) {}

  void add(const StockResults& stock) override {
    const Days days = whole(stock.frame.value(rows_.dates))->condition().holds;
    // A copy keeps no more of the stock's history than is needed.
    const Series values = values_on(rows_.attributes.front(), stock.frame, days);
    Values own(values.size());
    std::ranges::copy(values.values.span(), own.data());
    keep(stock.symbol, {values.days, own});
  }

  std::unique_ptr<Sink> make_part() const override {
    return std::make_unique<CorrelationSink>(rows_);
  }
  void merge(Sink& part) override {
    for (auto& [symbol, series] : static_cast<CorrelationSink&>(part).stocks_)
      keep(symbol, std::move(series));
  }

  void finish(const RunJobs& run_jobs, const TakeRow& take) override {
    // Each stock has its pairs with itself and those before it.
    std::vector<std::vector<std::pair<int, double>>> pairs(stocks_.size());
    for (size_t i = 0; i < pairs.size(); ++i) pairs[i].resize(i + 1);
    run_jobs(pairs.size(), [&](size_t i) {
      for (size_t j = 0; j <= i; ++j) pairs[i][j] = correlate(stocks_[i].second, stocks_[j].second);
    });
    for (size_t i = 0; i < pairs.size(); ++i) {
      for (size_t j = 0; j < pairs.size(); ++j) {
        const auto [days, value] = pairs[std::max(i, j)][std::min(i, j)];
        take({stocks_[i].first, stocks_[j].first, days, value});
      }
    }
  }

 private:
  static constexpr size_t kMostStocks = 3000;

  // The number of days that both have, and the correlation on those.
  static std::pair<int, double> correlate(const Series& a, const Series& b) {
    check_interrupt();
    const Series x = a.only_on(b.days);
    const auto days = static_cast<int>(x.size());
    const Series result = days < 2 ? Series() : correlation(x, b.only_on(x.days), {days});
    return {days, result.days.empty() ? NAN : result.values[0]};
  }

  void keep(std::string_view symbol, Series series) {
    if (stocks_.size() == kMostStocks) {
      throw Error(sqlstate::kLimit, "a correlation matrix cannot have more than {} stocks",
                  kMostStocks);
    }
    rows += series.size();
    stocks_.emplace_back(symbol, std::move(series));
  }

  const Rows& rows_;
  std::vector<std::pair<std::string_view, Series>> stocks_;
};

}  // namespace

std::unique_ptr<TableSink> make_sheet_sink(const Rows& rows, const Analysis& analysis,
                                           MakeSpill make_spill) {
  return std::make_unique<SheetSink>(
      rows, std::make_unique<FactorSheet>(analysis, rows.attributes.size() - 1,
                                          memory_account.left() / 8 * 5, std::move(make_spill)));
}

std::unique_ptr<TableSink> make_correlation_sink(const Rows& rows) {
  return std::make_unique<CorrelationSink>(rows);
}

}  // namespace mimsy::engine
