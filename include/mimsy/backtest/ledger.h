// The books of one account: its cash, what its holdings are worth on each day, and its trades.
#pragma once

#include "mimsy/backtest/position.h"
#include "mimsy/market/portfolio.h"

namespace mimsy::backtest {

// Shares that were opened together and closed together. Of several lots, the oldest go first.
struct Trade {
  size_t stock;
  Side side;
  std::optional<Reason> reason;  // nothing while it is open
  size_t entry_day;
  size_t exit_day;
  double entry_price;
  double exit_price;  // or else the last close
  double shares;
  double costs;
  double dividends;

  double profit() const {
    const double gain = sign_of(side) * shares * (exit_price - entry_price) + dividends - costs;
    return std::abs(gain) > kTie * shares * entry_price ? gain : 0;
  }
};

struct TradeTotals {
  size_t count = 0;
  double traded = 0;  // the value of all orders
  double costs = 0;
  // These are of the trades that have been closed.
  size_t closed = 0;
  size_t wins = 0;
  double gains = 0;
  double losses = 0;
};

// At the close of each day of a run. The equity is the cash and the longs, less the shorts.
struct Curve {
  double shorts_at(size_t i) const { return shorts.size() == 0 ? 0 : shorts[i]; }
  double equity_at(size_t i) const { return cash[i] + longs[i] - shorts_at(i); }

  Values cash;
  Values longs;
  Values shorts = {};  // empty if there are none
};

struct Fill {
  size_t day;
  double price;
  Reason reason;
};

class Ledger {
 public:
  Ledger(const Run& run, Report report);

  double cash() const { return cash_; }
  // At the close before the day that the books have come to.
  double last_equity() const {
    return next_ == run_.first() ? start_ : curve.equity_at(next_ - run_.first() - 1);
  }

  // Closes the books of the days before `day`, and pays the interest and fees up to it.
  void advance_to(size_t day);
  void pay_dividend(size_t stock, Position& position, double amount);
  // Brings the position to `shares` with one order.
  void trade(size_t stock, Position& position, double shares, const Fill& fill);
  // Enters the position's worth at each close from `bar` up to, but not including, the day `end`.
  void hold(Position& position, size_t bar, size_t end);
  // Lists a position that is open when the run ends.
  void note_open(size_t stock, const Position& position, double close);

  Curve curve;
  TradeTotals totals;
  // Each of these two is empty unless it is the report. The journal is in today's shares.
  std::vector<Trade> trades;
  std::vector<Entry> journal;

 private:
  double years_before(size_t day) const;
  double interest_rate_on(size_t day) const;
  void note(const Trade& trade);
  void record(std::optional<size_t> stock, Entry entry);
  void close_lots(size_t stock, Position& position, double shares, double costs, const Fill& fill);

  const Run& run_;
  Report report_;
  double start_;
  double cash_;
  size_t next_;  // the first day whose books are still open
  // These two are empty unless there is interest or borrowing, and otherwise are by day of the run.
  std::vector<Day> dates_;
  std::vector<double> fees_;
};

}  // namespace mimsy::backtest
