// One stock's position in an account, and how to find the moment at which it next changes.
#pragma once

#include "mimsy/backtest/schedule.h"

namespace mimsy::backtest {

// The parts of a day, in order.
enum class Phase : uint8_t {
  kDividends,
  kExitsAtOpen,
  kEntriesAtOpen,
  kDuringDay,
  kExitsAtClose,
  kEntriesAtClose,
  kDelistings,
};

struct Moment {
  size_t day;
  Phase phase;
  auto operator<=>(const Moment&) const = default;
};

inline Phase exit_phase(Timing timing) {
  return timing == Timing::kNextOpen ? Phase::kExitsAtOpen : Phase::kExitsAtClose;
}
inline Phase entry_phase(Timing timing) {
  return timing == Timing::kNextOpen ? Phase::kEntriesAtOpen : Phase::kEntriesAtClose;
}

// Why shares change hands. The limits come first, in the order of their details.
enum class Reason : uint8_t {
  kStopLoss,
  kTrailingStop,
  kTakeProfit,
  kSignal,
  kTime,
  kRebalance,
  kDelisted
};
inline constexpr std::array<std::string_view, 7> kReasonNames{
    "stop loss", "trailing stop", "take profit", "signal", "time", "rebalance", "delisted"};

// The prices at which a position's limits close it. Those of a short are kept negated, so that for
// either side a stop lies below and a target above.
class Levels {
 public:
  Levels() = default;
  // `amounts` has one for each limit that the rules have.
  Levels(const Rules& rules, Side side, double fill,
         const std::array<double, kLimits.size()>& amounts);

  bool any() const { return any_; }
  void follow(double close) { best_ = std::max(best_, sign_ * close); }

  // The nearer stop and the target, if it has them.
  std::optional<std::pair<Reason, double>> stop() const;
  std::optional<std::pair<Reason, double>> target() const;
  // The limit that a day's prices reach, with its own price. A stop comes first.
  std::optional<std::pair<Reason, double>> reached(double low, double high) const;

 private:
  bool any_ = false;
  double sign_ = 1;
  double best_ = 0;
  std::optional<double> stop_;
  std::optional<double> target_;
  std::optional<double> trail_;
  bool trails_by_fraction_ = false;
};

// Shares that were bought or shorted together.
struct Lot {
  size_t day;
  double price;
  double shares;
  // These are for each share: what the entry cost, and the position's two totals at that time.
  double costs;
  double dividends_before;
  double fees_before;
};

struct Position {
  bool is_open() const { return shares != 0; }
  Side side() const { return shares < 0 ? kShort : kLong; }

  double shares = 0;  // negative for a short
  PooledVector<Lot> lots;
  size_t oldest_lot = 0;  // those before it have been closed
  // Running totals for each share: the dividends paid on it, and the fees for borrowing it.
  double dividends = 0;
  double fees = 0;
  Levels levels;
  size_t last_bar = SIZE_MAX;  // on which its time is up
  // The first day at whose close it was not held, so that a signal on it counts.
  size_t free_from = 0;
  // It has these only while it is in use.
  Prices prices = kNoPrices;
  Words spare;
};

// The end of a *leg*, which is a time during which a position's shares stay the same.
struct LegEnd {
  Moment moment;  // on the day after the run, if nothing ends it sooner
  size_t bar;
  std::optional<Reason> reason;  // nothing if it just goes on
  double price = NAN;            // of an exit within the run
};

// The days whose prices a leg that starts on `day` may need.
Reach reach_of_leg(const Run& run, const Schedule& schedule, const Candidate& candidate, Side side,
                   size_t day);

// For a position whose shares have just been set, on `bar`. Its trailing stop follows the closes up
// to the end of the leg.
LegEnd find_leg_end(const Run& run, const Schedule& schedule, const Candidate& candidate,
                    Position& position, size_t bar);

}  // namespace mimsy::backtest
