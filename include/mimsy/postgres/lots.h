// The SQL type mimsy.holding.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "mimsy/day.h"
#include "mimsy/postgres/compat.h"

namespace mimsy::postgres {

struct Lot {
  std::string symbol;
  double shares;
  double price;  // NaN if it is not known
  std::optional<Day> bought;
};

// Of a mimsy.holding[], and of a mimsy.portfolio.
std::vector<Lot> lots_in(Datum holdings);
std::vector<Lot> lots_of_portfolio(Datum portfolio);

}  // namespace mimsy::postgres
