// Converts amounts and returns from one currency to another, by the market's exchange rates.
#pragma once

#include "mimsy/market/market.h"

namespace mimsy {

// A rate counts for this many days after its own.
inline constexpr int kDaysOfRate = 7;

class Conversion {
 public:
  // An empty code is the other one. Throws if no rates lead from one to the other.
  Conversion(const Market& market, const std::string& from, const std::string& to);
  // From a symbol's own currency. Throws if that is not known.
  static Conversion of_symbol(const Market& market, const std::string& symbol,
                              const std::string& to);

  Days days_with_rates(const Days& days) const {
    return rates_ == nullptr ? days : days & rates_->days;
  }
  // A day with no rate has no value.
  Series amounts(const Series& series) const;
  // `days` are those of the prices, so that each return starts on the one before its own.
  Series returns(const Series& series, const Days& days) const;
  // Throws if there is no rate.
  double rate_on(Day day) const;

 private:
  std::string from_;
  std::string to_;
  double scale_ = 1;               // for pence and the like
  const Series* rates_ = nullptr;  // null within one currency
};

// What one of `from` is worth in `to`, on each calendar day that has a rate. It comes from symbols
// such as EURUSD=X, either way round, and where those have none, through other currencies.
Series exchange_rates(const Market& market, const std::string& from, const std::string& to);

}  // namespace mimsy
