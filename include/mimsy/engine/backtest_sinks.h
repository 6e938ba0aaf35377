// The sinks of a backtest: one that gives each stock an account of its own, and two that gather the
// signals and then the prices for an account that the stocks share.
#pragma once

#include "mimsy/backtest/store.h"
#include "mimsy/engine/sinks.h"

namespace mimsy::engine {

// What the notices need to know of the stocks that have any days.
struct Census {
  void add(const Days& days);
  void add(const Census& other);

  size_t stocks = 0;
  DayRange last_days = kNoDays;  // which tell whether some were delisted
  bool has_entry = false;
};

class SeparateAccounts final : public BlockSink {
 public:
  // `benchmark` is as make_calendar() takes it. All three must outlast the sink.
  SeparateAccounts(const backtest::Study& study, const BacktestInputs& inputs,
                   const Series& benchmark)
      : study_(study), inputs_(inputs), benchmark_(benchmark) {}

  void merge(Sink& part) override;
  bool goes_to_shards() const override { return false; }

  Census census;

 private:
  void make_blocks(const StockResults& stock) override;
  std::unique_ptr<BlockSink> make_empty() const override {
    return std::make_unique<SeparateAccounts>(study_, inputs_, benchmark_);
  }

  const backtest::Study& study_;
  const BacktestInputs& inputs_;
  const Series& benchmark_;
};

// What is known of a shared account's stocks.
struct SharedStocks {
  SharedStocks(size_t signals, size_t most_bytes, MakeSpill make_spill)
      : store(signals, most_bytes, std::move(make_spill)) {}

  backtest::Store store;
  // These two are for each stock.
  std::vector<backtest::Stake> stakes = {};
  std::vector<DayRange> lives = {};
  Days days = {};  // on which any of them trades
  Census census = {};
  std::vector<Series> rates = {};
};

class SignalSink final : public Sink {
 public:
  // A part has no `stocks`, and holds what it is given.
  SignalSink(const backtest::Study& study, const BacktestInputs& inputs, SharedStocks* stocks)
      : study_(study), inputs_(inputs), stocks_(stocks) {}

  void add(const StockResults& stock) override;
  std::unique_ptr<Sink> make_part() const override {
    return std::make_unique<SignalSink>(study_, inputs_, nullptr);
  }
  void merge(Sink& part) override;
  bool goes_to_shards() const override { return false; }

 private:
  struct Held {
    std::string_view symbol;
    Days days;
    std::vector<backtest::SignalSeries> signals;
    backtest::Stake stake;
  };

  void keep(Held stock);

  const backtest::Study& study_;
  const BacktestInputs& inputs_;
  SharedStocks* stocks_;
  std::vector<Held> held_;
};

class PriceSink final : public Sink {
 public:
  PriceSink(const backtest::Study& study, const BacktestInputs& inputs, SharedStocks& stocks,
            bool is_part = false)
      : study_(study), inputs_(inputs), stocks_(stocks), is_part_(is_part) {}

  void add(const StockResults& stock) override;
  std::unique_ptr<Sink> make_part() const override {
    return std::make_unique<PriceSink>(study_, inputs_, stocks_, true);
  }
  void merge(Sink& part) override;
  bool goes_to_shards() const override { return false; }

 private:
  const backtest::Study& study_;
  const BacktestInputs& inputs_;
  SharedStocks& stocks_;
  bool is_part_;
  std::vector<std::pair<size_t, backtest::PriceHistory>>
      held_;  // by a part, with the stocks' numbers
};

}  // namespace mimsy::engine
