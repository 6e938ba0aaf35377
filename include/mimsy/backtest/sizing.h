// How many shares an order is for.
#pragma once

#include <span>

#include "mimsy/backtest/rules.h"

namespace mimsy::backtest {

// What an entry may spend with its costs. Nothing if the cash is too little to be worth it.
std::optional<double> budget_for_entry(const Rules& rules, double equity, double cash);
// It may be 0.
double shares_for(double budget, double price, const Rules& rules, bool whole);

// A stock that is due to be brought to its target. Shares and weights are negative for a short.
struct Adjustment {
  size_t candidate;
  double price;
  double held;
  double weight;
  double wanted = 0;
};

// Sets the shares that give each stock its weight of the equity that remains after the costs. An
// account that is only long buys no more than its cash pays for.
void size_targets(std::span<Adjustment> adjustments, const Rules& rules, bool whole, double equity,
                  double cash);

}  // namespace mimsy::backtest
