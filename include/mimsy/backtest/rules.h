// What a backtest is to do, once its formulas have become numbered signals.
#pragma once

#include <array>
#include <optional>
#include <string>
#include <vector>

#include "mimsy/day.h"

namespace mimsy::backtest {

enum Side : uint8_t { kLong, kShort };
inline constexpr std::array kSides{kLong, kShort};
inline double sign_of(Side side) { return side == kLong ? 1 : -1; }

// The numbers that an entry signal may carry, as of its day. The first three are *limits*: how far
// the price may move before the position is closed.
enum Detail : uint8_t { kStopLoss, kTrailingStop, kTakeProfit, kPreference, kWeight };
inline constexpr std::array kLimits{kStopLoss, kTrailingStop, kTakeProfit};
inline constexpr size_t kDetails = 5;

enum class Timing { kNextOpen, kNextClose, kClose };

struct Limit {
  std::optional<double> constant;  // or else the signal carries it
  bool is_fraction;                // of the price
};

// The rules for one set of parameters.
struct Rules {
  struct Signals {
    std::optional<size_t> entry;
    std::optional<size_t> exit;
    // With targets, the days on which a stock is among the best. Without one, any entry is held.
    std::optional<size_t> choice;
  };

  bool has_limits() const { return limits[0] || limits[1] || limits[2]; }

  std::array<Signals, 2> sides;
  // These two are for targets. The mix has a signed weight for each stock, in order of symbol.
  std::vector<double> mix;
  bool is_weighted = false;
  // These two are for signals. The preference is 1 for the highest, -1 for the lowest, or 0.
  size_t positions = 0;
  double preference = 0;

  std::array<std::optional<Limit>, kLimits.size()> limits;
  std::optional<size_t> longest_hold;  // in the stock's days
  double costs = 0;                    // as a fraction of the value traded
  double commission = 0;
  double borrow = 0;  // a year
  // What cash earns in a year: a constant, or the number of a series.
  double interest = 0;
  std::optional<size_t> interest_series;
  double start = 100'000;
};

// The `count` stocks that have the best preference on each day of an entry signal.
struct Choice {
  size_t signal;
  int count;
  bool lowest;
  auto operator<=>(const Choice&) const = default;
};

struct Trial {
  std::vector<double> values;  // of the sweep's parameters
  Rules rules;
  std::string label = {};  // those values as a JSON object
};

// The rows that are wanted.
// A journal has all that a portfolio's ledger would.
enum class Report { kEquity, kStatistics, kTrades, kOrders, kJournal };

// All that is the same for every set of parameters, and those sets.
struct Study {
  struct Walk {
    Span choosing;
    Span testing;
  };

  std::vector<std::string> parameters;
  std::vector<Trial> trials;
  std::vector<Choice> choices;  // they are numbered as signals, after the others
  // With targets, the unit at whose ends they are judged. An empty one stands for every day.
  std::optional<Span> rebalancing;
  Timing timing = Timing::kNextOpen;
  bool has_whole_shares = false;
  bool is_separate = false;
  bool may_lack_delistings = false;  // since its stocks were not named one by one
  DayRange dates;
  std::optional<Day> out_of_sample;
  std::optional<Walk> walk;
  std::optional<std::string> benchmark;
  std::string currency;  // of the account; if it is empty, no prices are converted
  Report report = Report::kEquity;
};

}  // namespace mimsy::backtest
