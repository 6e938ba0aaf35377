// Returns, and the yearly figures that CRSP derives from them.
//
// A yearly figure comes from the calendar year before, so it uses nothing that was unknown on the
// day. It has a value on the days of `returns`, if that year had 100 observations.
#pragma once

#include "mimsy/series/calendar.h"
#include "mimsy/series/series.h"

namespace mimsy {

// daily_returns() looks no further than this from a day, to match a dividend with the adjusted
// close.
inline constexpr size_t kDaysAroundReturn = 8;

// Whether a dividend exceeds `least_yield` times the close, yet the close falls by under a third of
// the dividend.
bool is_impossible_dividend(const Series& close, Day day, double amount, double least_yield);

// Each day's return comes from the close and the dividend, if a dividend is on record for the day;
// else from the vendor's adjusted close, if the day and the day before have one; else from the
// close. There is no return across a gap of more than kLongestGapInHistory.
Series daily_returns(const Series& close, const Series& adjusted, const Series& dividends);

// The dividends on the days on which they count, and on other days, any that the returns imply.
Series payouts_of(const Series& close, const Series& dividends, const Series& returns);

Series yearly_deviation(const Series& returns);

// The market's side of a beta, which is the same for every stock.
struct MarketReturns {
  explicit MarketReturns(const Series& returns);

  Series daily;      // log(1 + return)
  Series three_day;  // the sum of `daily` over the day and its two neighbours, all in one year
};

// cov(r, three_day) / cov(daily, three_day), which allows for stocks that trade late (Scholes and
// Williams).
Series yearly_beta(const Series& returns, const MarketReturns& market);

}  // namespace mimsy
