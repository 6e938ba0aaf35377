// How many shares an order is for.
#include "mimsy/backtest/sizing.h"

#include "mimsy/series/pointwise.h"

namespace mimsy::backtest {
namespace {

// A count that falls short of a whole number only by rounding is that number.
double whole_part(double shares) { return std::trunc(shares * (1 + kTie)); }

// A holding that is at its weight but for rounding needs no order.
bool is_at(double held, double wanted) { return !exceeds(held, wanted) && !exceeds(wanted, held); }

double costs_of_targets(std::span<const Adjustment> adjustments, const Rules& rules,
                        double equity) {
  double costs = 0;
  for (const Adjustment& each : adjustments) {
    const double held = each.held * each.price;
    const double wanted = each.weight * equity;
    if (!is_at(held, wanted)) costs += rules.costs * std::abs(wanted - held) + rules.commission;
  }
  return costs;
}

// The costs depend on what remains after them. Each round is nearer by about the rate of costs.
double equity_after_costs(std::span<const Adjustment> adjustments, const Rules& rules,
                          double equity) {
  constexpr int kMostRounds = 60;
  double left = equity;
  for (int round = 0; round < kMostRounds; ++round) {
    const double next = std::max(equity - costs_of_targets(adjustments, rules, left), 0.0);
    if (std::abs(std::exchange(left, next) - next) <= 1e-15 * next) break;
  }
  return left;
}

// A holding that cannot be sold today, because it is halted, may leave the purchases short of cash.
void keep_to_cash(std::span<Adjustment> adjustments, const Rules& rules, bool whole, double cash) {
  double needed = 0;
  for (const Adjustment& each : adjustments) {
    const double value = (each.wanted - each.held) * each.price;
    if (value > 0) needed += value * (1 + rules.costs);
    if (value < 0) cash -= value * (1 - rules.costs);
    if (value != 0) cash -= rules.commission;
  }
  if (!exceeds(needed, cash)) return;
  const double part = std::max(cash, 0.0) / needed;
  for (Adjustment& each : adjustments) {
    if (each.wanted <= each.held) continue;
    const double more = part * (each.wanted - each.held);
    each.wanted = each.held + (whole ? std::trunc(more) : more);
  }
}

}  // namespace

std::optional<double> budget_for_entry(const Rules& rules, double equity, double cash) {
  const double share = equity / static_cast<double>(rules.positions);
  if (share <= 0 || exceeds(share / 10, cash)) return {};
  return std::min(share, cash);
}

double shares_for(double budget, double price, const Rules& rules, bool whole) {
  if (price <= 0 || budget <= rules.commission) return 0;
  const double shares = (budget - rules.commission) / (price * (1 + rules.costs));
  return whole ? whole_part(shares) : shares;
}

void size_targets(std::span<Adjustment> adjustments, const Rules& rules, bool whole, double equity,
                  double cash) {
  const double left = equity_after_costs(adjustments, rules, equity);
  for (Adjustment& each : adjustments) {
    each.wanted = each.price > 0 ? each.weight * left / each.price : 0;
    if (whole) each.wanted = whole_part(each.wanted);
    if (is_at(each.held, each.wanted)) each.wanted = each.held;
  }
  if (!rules.sides[kShort].entry) keep_to_cash(adjustments, rules, whole, cash);
}

}  // namespace mimsy::backtest
