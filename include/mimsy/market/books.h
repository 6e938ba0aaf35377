// Goes through a portfolio's entries, one stock at a time, and keeps its daily totals.
#pragma once

#include "mimsy/market/portfolio.h"

namespace mimsy {

// Each column has a number for each of the days, in the currency that is shown.
struct Books {
  // How much is worked out. Each takes longer than the last, and what is left out stays at 0.
  enum class Detail { kEntries, kHoldings, kGains };

  // The days are those of the stocks' closes and of the ledger's lines. They start with the first
  // entry, but not before each undated holding has had a price.
  Books(std::span<const Entry> entries, const Currencies& currencies, const Market& market,
        Detail detail);

  Days days;
  // What is held at each close. The shorts are below 0. Opposites are summed apart here and in the
  // gains, so that a perfect hedge leaves exactly nothing.
  Values longs, shorts;
  // The remaining columns have what happened on each day.
  Values gains, losses;
  Values shares;
  Values paid;     // for shares, less what sales brought in
  Values brought;  // the part of that which holdings cost, and so was paid from outside
  Values realised;
  Values basis;  // the change in what the shares that are held cost
  Values income;
  Values fees;
  Values deposits, withdrawals;  // neither is below 0
  Values opened, closed;  // the worth of the shares that a ledger's trades added and took away
};

// On each day, the yearly rate at which all the money that has been put in so far grows to that
// day's value. `invested` is the running total of that money.
Series money_weighted_return(const Series& value, const Series& invested);

}  // namespace mimsy
