// One stock's signals and prices, as the engine has worked them out.
#pragma once

#include "mimsy/backtest/stocks.h"

namespace mimsy::backtest {

struct SignalSeries {
  Days days;
  std::array<std::optional<Series>, kDetails> details = {};
};

// It owns what a Prices views.
class PriceHistory {
 public:
  struct Inputs {
    Series close;
    // Each may be empty.
    Series open = {};
    Series high = {};
    Series low = {};
    Series payouts = {};
    Days endings = {};
  };

  // `bars` are the days of the closes to keep. Unless they are the whole calendar, it is given.
  PriceHistory(const Inputs& inputs, const Days& bars, const Days* calendar = nullptr);

  Prices view() const {
    return {days_, close_.span(), open_.span(), high_.span(), low_.span(), payouts_, endings_};
  }

 private:
  Indexes days_;
  Values close_;
  Values open_;
  Values high_;
  Values low_;
  PooledVector<Payout> payouts_;
  PooledVector<size_t> endings_;
};

// The stock of an account that has no other, and whose days are the stock's own.
class OneStock final : public Stocks {
 public:
  OneStock(std::string_view symbol, const PriceHistory& prices,
           std::span<const SignalSeries> signals)
      : symbol_(symbol), prices_(prices), signals_(signals) {}

  size_t size() const override { return 1; }
  std::string_view symbol(size_t /*stock*/) const override { return symbol_; }
  Prices prices(size_t /*stock*/, Reach /*reach*/, Words& /*spare*/) const override {
    return prices_.view();
  }
  PooledVector<Signal> signals(size_t number, DayRange range) const override;
  double detail(const Signal& signal, Detail detail, Day day) const override;

 private:
  std::string_view symbol_;
  const PriceHistory& prices_;
  std::span<const SignalSeries> signals_;
};

// What tells the days on which a stock may be held, under any of a study's trials.
struct Stake {
  Days entries;
  Days exits;  // on which every trial would leave it
};

// Those of the stock's own days. Only their prices need be kept.
Days days_at_stake(const Study& study, const Stake& stake, const Days& own);

}  // namespace mimsy::backtest
