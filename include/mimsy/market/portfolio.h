// The value of holdings, day by day.
#pragma once

#include "mimsy/market/market.h"

namespace mimsy {

struct Lot {
  std::string symbol;
  double shares;
  double price;  // paid for each share; NaN if it is not known
  std::optional<Day> bought;
};

// The series that portfolio_series() can give:
//
//   value     the shares times their closes
//   position  the value minus what was paid
//   ret       the day's gain on what was held the day before, as a part of that day's value
//   drawdown  how far those returns, compounded, are below their peak, in percent
inline constexpr std::array<std::string_view, 4> kPortfolioFunctions{"value", "position", "ret",
                                                                     "drawdown"};

// The days are those of all the lots, from the first on which each undated lot has had a price. A
// lot counts at its last price, and a dated one only from the day that it was bought.
// `stored_symbol` is asked about any symbol that is not found as it is spelt.
Series portfolio_series(std::string_view function, std::span<const Lot> lots, const Market& market,
                        const std::function<std::string(std::string_view)>& stored_symbol);

}  // namespace mimsy
