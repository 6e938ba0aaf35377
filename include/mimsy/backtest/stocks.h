// What an account knows of the stocks that it may trade.
//
// The days of the test are counted from 0, and a *day* here is such an index. A *bar* is an index
// among one stock's own days.
#pragma once

#include <algorithm>

#include "mimsy/backtest/rules.h"
#include "mimsy/series/series.h"

namespace mimsy::backtest {

struct Payout {
  size_t bar;
  double amount;  // for each share
};

// Some days of the test, from the first to the last.
struct Reach {
  bool covers(Reach other) const { return first <= other.first && other.last <= last; }

  size_t first = 0;
  size_t last = SIZE_MAX;
};

// A view of one stock's prices. It need have only the bars on which the stock may be held.
struct Prices {
  size_t size() const { return close.size(); }
  size_t day_of(size_t bar) const { return days.empty() ? bar : days[bar]; }
  // The first bar on or after the day, or size() if there is none.
  size_t bar_from(size_t day) const {
    return days.empty() ? std::min(day, size())
                        : std::ranges::lower_bound(days, day) - days.begin();
  }

  // Vendors write 0 for a price that they lack.
  double open_at(size_t bar) const { return has(open, bar) ? open[bar] : close[bar]; }
  double high_at(size_t bar) const {
    return has(high, bar) ? high[bar] : std::max(open_at(bar), close[bar]);
  }
  double low_at(size_t bar) const {
    return has(low, bar) ? low[bar] : std::min(open_at(bar), close[bar]);
  }
  static bool has(std::span<const double> prices, size_t bar) {
    return !prices.empty() && prices[bar] > 0;
  }

  std::span<const uint32_t> days;  // of each bar; empty if the bars are the test's days
  std::span<const double> close;
  // Each of these is empty, or has NaN for a price that is missing.
  std::span<const double> open;
  std::span<const double> high;
  std::span<const double> low;
  std::span<const Payout> payouts;
  std::span<const size_t> endings;  // the bars after which the company trades no more

  // It has the bars of these days, with one before and two after. Its own are counted from 0.
  Reach reach = {};
  size_t bars_before = 0;
};

inline constexpr Prices kNoPrices{{}, {}, {}, {}, {}, {}, {}, {1, 0}};

// One stock's days of a signal.
struct Signal {
  size_t stock;
  Days days;
  // These tell Stocks::detail() where to look.
  size_t number;
  size_t place = 0;
  size_t skipped = 0;
};

// The stocks are numbered in order of symbol. Any thread may use them.
class Stocks {
 public:
  Stocks() = default;
  Stocks(const Stocks&) = delete;
  virtual ~Stocks() = default;

  virtual size_t size() const = 0;
  virtual std::string_view symbol(size_t stock) const = 0;
  // The view has at least that reach, and may be of `spare`.
  virtual Prices prices(size_t stock, Reach reach, Words& spare) const = 0;
  // For each stock that has any of the signal's days in the range, just those.
  virtual PooledVector<Signal> signals(size_t number, DayRange range) const = 0;
  // As of the signal's last day up to `day`. NaN if it has no value then.
  virtual double detail(const Signal& signal, Detail detail, Day day) const = 0;
};

// The days of a test, with the series that are no stock's own.
struct Calendar {
  Days days;
  double days_in_year;  // 252, or 365 if they include weekends
  // What 1 in the benchmark has grown to by each day, or NaN, and each such value over the one
  // before. They are empty if there is no benchmark.
  Values benchmark = {};
  Values benchmark_ratios = {};
  // The last known value of each series of interest rates, or NaN.
  std::vector<Values> rates = {};
};

// `growth` is empty if there is no benchmark.
Calendar make_calendar(Days days, const Series& growth, std::span<const Series> rates);
// What 1 has grown to, on each day of the closes.
Series growth_of(const Days& closes, const Series& returns);

}  // namespace mimsy::backtest
