// The signals and prices of all the stocks that share an account, in bounded memory and a
// temporary file.
#pragma once

#include "mimsy/backtest/history.h"
#include "mimsy/sinks/tape.h"

namespace mimsy::backtest {

// Only the main thread adds to it. Once it has spilled, no other can read it.
class Store final : public Stocks {
 public:
  Store(size_t signals, size_t most_bytes, MakeSpill make_spill)
      : tape_(most_bytes, std::move(make_spill)), signals_(signals) {}

  size_t signal_count() const { return signals_.size(); }
  bool has_spilled() const { return tape_.spilled(); }

  // The stocks come in order of symbol. It gives the stock's number.
  size_t add_stock(std::string_view symbol);
  size_t number_of(std::string_view symbol) const {
    return std::ranges::lower_bound(stocks_, symbol, {}, &StoredStock::symbol) - stocks_.begin();
  }
  // Each signal takes its stocks in order.
  void add_signal(size_t number, size_t stock, const SignalSeries& signal);
  void add_prices(size_t stock, const Prices& prices);

  // Once all has been added, a store that has spilled leaves its memory to the accounts.
  void finish() {
    if (has_spilled()) tape_.release();
  }

  // One of the details, on all of the signal's days that have it.
  Series series_of(const Signal& signal, Detail detail) const;

  size_t size() const override { return stocks_.size(); }
  std::string_view symbol(size_t stock) const override { return stocks_[stock].symbol; }
  Prices prices(size_t stock, Reach reach, Words& spare) const override;
  PooledVector<Signal> signals(size_t number, DayRange range) const override;
  double detail(const Signal& signal, Detail detail, Day day) const override;

 private:
  // The tape has the words of its days, and then the values of each detail that it carries.
  struct StoredSignal {
    size_t place;
    uint32_t stock;
    uint32_t first_word;
    uint32_t words;
    uint32_t days;
  };
  struct StoredSignals {
    std::vector<StoredSignal> stocks;
    std::array<uint8_t, kDetails>
        columns{};  // the place of each detail among those that it carries
  };
  // The tape has each array of a Prices in turn, and each is filled up to a whole word.
  struct StoredStock {
    std::string symbol;
    size_t place = 0;
    size_t words = 0;
    std::array<uint32_t, 7> sizes{};
    std::vector<uint32_t> landmarks = {};  // the day of every 64th bar
  };

  Prices read_back(const StoredStock& stored, Reach reach, Words& spare) const;
  size_t place_of(const Signal& signal, Detail detail) const;

  Tape tape_;
  std::vector<StoredSignals> signals_;
  std::vector<StoredStock> stocks_;
};

}  // namespace mimsy::backtest
