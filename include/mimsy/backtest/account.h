// Runs one account through its days.
//
// It goes from event to event, and not from day to day. When a position's shares are set, the end
// of that leg is found at once, and the position's worth until then is entered with one kernel.
#pragma once

#include "mimsy/backtest/ledger.h"

namespace mimsy::backtest {

// What the rules would do on the day after the run.
struct Order {
  enum class Action : uint8_t { kBuy, kSell, kShort, kCover };

  size_t stock;
  Action action;
  double shares;
  double price;  // the last close, or for a limit, the price at which it fills
  Reason reason;
};

struct Outcome {
  Curve curve;
  TradeTotals totals;
  // Each is empty unless it is the report that was asked for.
  std::vector<Trade> trades;
  std::vector<Entry> journal;
  std::vector<Order> orders = {};
};

Outcome simulate(const Run& run, Report report);

}  // namespace mimsy::backtest
