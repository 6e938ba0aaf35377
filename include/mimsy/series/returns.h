// Returns, and the yearly figures that CRSP derives from them.
//
// A yearly figure comes from the calendar year before, so it uses nothing that was unknown on the
// day. It has a value on the days of `returns`, if that year had 100 observations.
#pragma once

#include "mimsy/series/series.h"

namespace mimsy {

// The day's return per 1 invested, from the day before's price to the day's `proceeds`.
Series returns_of(const Series& prices, const Series& proceeds);

Series yearly_deviation(const Series& returns);

// The market's side of a beta, which all stocks share.
struct MarketReturns {
  explicit MarketReturns(const Series& returns);

  Series daily;      // log(1 + return)
  Series three_day;  // its sum over the day and those either side, all in one year
};

// cov(r, three_day) / cov(daily, three_day), which allows for stocks that trade late (Scholes and
// Williams).
Series yearly_beta(const Series& returns, const MarketReturns& market);

}  // namespace mimsy
