// Runs one account through its days, from event to event.
#include "mimsy/backtest/account.h"

#include <queue>

#include "mimsy/backtest/sizing.h"
#include "mimsy/interrupt.h"

namespace mimsy::backtest {
namespace {

using Amounts = std::array<double, kLimits.size()>;

// A dividend, or the end of a leg.
struct Event {
  bool operator<(const Event& other) const {
    return std::tie(moment, candidate) > std::tie(other.moment, other.candidate);
  }

  Moment moment;
  size_t candidate;
  double amount;  // the dividend, or the price of an exit
  Reason reason;
};

// A signal that is due to fill.
struct Opening {
  size_t candidate;
  Side side;
  size_t signalled;
  double preference;  // greater is better
};

// The best, or of those that tie with it, the first. One with no preference comes last.
std::vector<Opening>::iterator best_of(std::vector<Opening>& entries) {
  std::optional<double> best;
  for (const Opening& entry : entries) {
    if (!std::isnan(entry.preference))
      best = std::max(best.value_or(entry.preference), entry.preference);
  }
  if (!best) return entries.begin();
  return std::ranges::find_if(entries, [&](const Opening& entry) {
    return !std::isnan(entry.preference) && !exceeds(*best, entry.preference);
  });
}

class Account {
 public:
  Account(const Run& run, Report report)
      : run_(run),
        schedule_(run),
        candidates_(schedule_.candidates()),
        ledger_(run, report),
        positions_(candidates_.size()),
        entry_phase_(entry_phase(run.study.timing)),
        delay_(run.study.timing == Timing::kClose ? 0 : 1),
        next_entry_(run.first()) {}

  Outcome finish(Report report) {
    run_until(run_.end);
    ledger_.advance_to(run_.end);
    for (size_t i = 0; i < positions_.size(); ++i) {
      if (positions_[i].is_open())
        ledger_.note_open(candidates_[i].stock, positions_[i], price_of(i, run_.end));
    }
    Outcome outcome{ledger_.curve, ledger_.totals, std::move(ledger_.trades),
                    std::move(ledger_.journal)};
    if (report != Report::kOrders) return outcome;
    // The day after the run is gone through like any other, with each stock at its last close.
    run_until(run_.end + 1);
    add_standing_orders();
    outcome.orders = std::move(orders_);
    return outcome;
  }

 private:
  bool has_targets() const { return run_.study.rebalancing.has_value(); }
  // The rules by which the orders that fill on the day were given.
  const Rules& rules_for(size_t day) const {
    return run_.rules_on(std::max(day, run_.first() + delay_) - delay_);
  }

  // The first day on which something may be entered, unless an event comes before it.
  size_t next_entry_day() const {
    const size_t day = schedule_.next_fill(next_entry_);
    const bool is_full = !has_targets() && run_.stages.size() == 1 &&
                         open_count_ >= run_.stages.front().rules->positions;
    return is_full ? kNoBit : day;
  }

  void run_until(size_t end) {
    while (true) {
      const Moment entries{next_entry_day(), entry_phase_};
      const Moment next = events_.empty() ? entries : std::min(entries, events_.top().moment);
      if (next.day >= end) return;
      ledger_.advance_to(next.day);
      next_entry_ = std::max(next_entry_, next.day + (next.phase >= entry_phase_ ? 1 : 0));
      if (next.phase != entry_phase_) {
        handle_event();
      } else if (has_targets()) {
        rebalance(next.day);
      } else {
        enter(next.day);
      }
    }
  }

  void handle_event() {
    const auto [moment, candidate, amount, reason] = events_.top();
    events_.pop();
    Position& position = positions_[candidate];
    if (moment.phase == Phase::kDividends)
      return ledger_.pay_dividend(candidates_[candidate].stock, position, amount);
    order(candidate, 0,
          {moment.day, moment.day < run_.end ? amount : price_of(candidate, moment.day), reason});
    // A signal at the close comes before an exit at that same close.
    position.free_from = moment.day + (delay_ == 0 && moment.phase == Phase::kExitsAtClose ? 1 : 0);
    if (moment.phase == Phase::kDelistings) position.free_from = moment.day + 1;
    release(position);
  }

  const Prices& prices_of(size_t candidate, Reach reach) {
    Position& position = positions_[candidate];
    if (!position.prices.reach.covers(reach))
      position.prices = run_.stocks.prices(candidates_[candidate].stock, reach, position.spare);
    return position.prices;
  }
  // Prices that are a copy are kept only while they are few, and may be needed again.
  static void release(Position& position) {
    constexpr size_t kMostWordsKept = 2048;
    if (position.spare.empty() || (position.is_open() && position.spare.size() <= kMostWordsKept))
      return;
    position.prices = kNoPrices;
    position.spare = Words();
  }

  // What an order would fill at on the day, or if the stock does not trade then, its last close.
  double price_of(size_t candidate, size_t day) {
    const Prices& prices = prices_of(candidate, {day, day});
    const size_t bar = prices.bar_from(day);
    if (day == run_.end || bar == prices.size() || prices.day_of(bar) != day)
      return prices.close[bar - 1];
    return entry_phase_ == Phase::kEntriesAtOpen ? prices.open_at(bar) : prices.close[bar];
  }

  void order(size_t candidate, double shares, const Fill& fill) {
    Position& position = positions_[candidate];
    const size_t stock = candidates_[candidate].stock;
    if (fill.day == run_.end) note_orders(stock, position.shares, shares, fill);
    open_count_ += (shares != 0 ? 1 : 0) - (position.is_open() ? 1 : 0);
    ledger_.trade(stock, position, shares, fill);
  }

  void note_orders(size_t stock, double held, double wanted, const Fill& fill) {
    using enum Order::Action;
    const double bought = std::max(wanted, 0.0) - std::max(held, 0.0);
    const double covered = std::min(wanted, 0.0) - std::min(held, 0.0);
    for (const auto& [action, shares] :
         {std::pair(kSell, -bought), {kCover, covered}, {kBuy, bought}, {kShort, -covered}}) {
      if (shares > 0) orders_.push_back({stock, action, shares, fill.price, fill.reason});
    }
  }

  void add_standing_orders() {
    for (size_t i = 0; i < positions_.size(); ++i) {
      const Position& position = positions_[i];
      if (!position.is_open()) continue;
      for (const auto& limit : {position.levels.stop(), position.levels.target()}) {
        if (limit && limit->second > 0) {
          note_orders(candidates_[i].stock, position.shares, 0,
                      {run_.end, limit->second, limit->first});
        }
      }
    }
  }

  // How far each limit lies from the fill. Nothing if one of them has no positive value.
  std::optional<Amounts> limits_for(const Opening& entry) const {
    const Rules& rules = run_.rules_on(entry.signalled);
    Amounts amounts{};
    for (const Detail detail : kLimits) {
      const std::optional<Limit>& limit = rules.limits[detail];
      if (!limit) continue;
      amounts[detail] = limit->constant ? *limit->constant
                                        : schedule_.detail(candidates_[entry.candidate], entry.side,
                                                           detail, entry.signalled);
      if (!(amounts[detail] > 0)) return {};
    }
    return amounts;
  }

  // Sets the limits and the clock of a position that has just been opened.
  void start_position(const Opening& entry, const Amounts& amounts, const Fill& fill) {
    const Rules& rules = run_.rules_on(entry.signalled);
    Position& position = positions_[entry.candidate];
    position.levels =
        rules.has_limits() ? Levels(rules, entry.side, fill.price, amounts) : Levels();
    position.last_bar = SIZE_MAX;
    if (!rules.longest_hold) return;
    const Prices& prices = prices_of(entry.candidate, {fill.day, fill.day});
    position.last_bar = prices.bars_before + prices.bar_from(fill.day) + *rules.longest_hold;
  }

  void start_leg(size_t candidate, size_t day) {
    Position& position = positions_[candidate];
    if (day == run_.end) return;
    const Prices& prices =
        position.prices.reach.covers({day, run_.end})
            ? position.prices
            : prices_of(candidate, reach_of_leg(run_, schedule_, candidates_[candidate],
                                                position.side(), day));
    const size_t bar = prices.bar_from(day);
    const LegEnd end = find_leg_end(run_, schedule_, candidates_[candidate], position, bar);
    ledger_.hold(position, bar, end.moment.day);
    for (auto payout = std::ranges::upper_bound(prices.payouts, bar, {}, &Payout::bar);
         payout != prices.payouts.end() && payout->bar <= end.bar &&
         prices.day_of(payout->bar) < run_.end;
         ++payout) {
      events_.push(
          {{prices.day_of(payout->bar), Phase::kDividends}, candidate, payout->amount, {}});
    }
    if (end.reason) events_.push({end.moment, candidate, end.price, *end.reason});
    release(position);
  }

  // The signal that is due on the day, unless the stock was held when it came. A long comes first.
  std::optional<Opening> entry_for(size_t candidate, size_t day, double preference) const {
    const Candidate& signals = candidates_[candidate];
    const Position& position = positions_[candidate];
    if (position.is_open()) return {};
    for (const Side side : kSides) {
      if (signals.fills[side].empty() || !test_bit(signals.fills[side], day)) continue;
      const size_t signalled =
          previous_bit(signals.entries[side], std::min(day + 1 - delay_, run_.end));
      if (signalled < position.free_from) continue;
      return Opening{candidate, side, signalled,
                     preference == 0
                         ? NAN
                         : preference * schedule_.detail(signals, side, kPreference, signalled)};
    }
    return {};
  }

  // False if there is no room or no cash for this entry, and so for none.
  bool try_entry(const Opening& entry, const Rules& rules, size_t day) {
    const std::optional<double> budget =
        budget_for_entry(rules, ledger_.last_equity(), ledger_.cash());
    if (!budget) return false;
    const std::optional<Amounts> amounts = limits_for(entry);
    const Fill fill{day, price_of(entry.candidate, day), Reason::kSignal};
    const double shares =
        amounts ? shares_for(*budget, fill.price, run_.rules_on(day), run_.study.has_whole_shares)
                : 0;
    if (shares > 0) {
      order(entry.candidate, sign_of(entry.side) * shares, fill);
      start_position(entry, *amounts, fill);
      start_leg(entry.candidate, day);
    }
    release(positions_[entry.candidate]);
    return open_count_ < rules.positions;
  }

  void enter(size_t day) {
    const Rules& rules = rules_for(day);
    if (open_count_ >= rules.positions) return;
    const std::span<const size_t> filling = schedule_.filling_on(day);
    if (filling.size() > 1) check_interrupt();
    entries_.clear();
    for (const size_t candidate : filling) {
      const std::optional<Opening> entry = entry_for(candidate, day, rules.preference);
      if (entry && rules.preference != 0) entries_.push_back(*entry);
      if (entry && rules.preference == 0 && !try_entry(*entry, rules, day)) return;
    }
    while (!entries_.empty()) {
      const auto best = best_of(entries_);
      if (!try_entry(*best, rules, day)) return;
      entries_.erase(best);
    }
  }

  // The stocks that trade on the day for the first time since targets were judged.
  std::vector<size_t> take_due(size_t day) {
    const std::span<const size_t> filling = schedule_.filling_on(day);
    std::vector<size_t> held;
    for (; !events_.empty() && events_.top().moment == Moment{day, entry_phase_}; events_.pop())
      held.push_back(events_.top().candidate);
    std::vector<size_t> due;
    std::ranges::set_union(held, filling, std::back_inserter(due));
    return due;
  }

  double equity_at_fills(size_t day) {
    double equity = ledger_.cash();
    for (size_t i = 0; i < positions_.size(); ++i) {
      if (positions_[i].is_open()) equity += positions_[i].shares * price_of(i, day);
    }
    return equity;
  }

  // The entry that a target needs, unless the stock is to stay on its side or be left.
  static std::optional<Opening> entry_for(const Adjustment& target, size_t judged) {
    if (target.weight == 0 || target.weight * target.held > 0) return {};
    return Opening{target.candidate, target.weight > 0 ? kLong : kShort, judged, NAN};
  }

  void rebalance(size_t day) {
    check_interrupt();
    const size_t judged = previous_bit(schedule_.judged(), std::min(day + 1 - delay_, run_.end));
    std::vector<Adjustment> targets;
    for (const size_t candidate : take_due(day)) {
      Adjustment& target = targets.emplace_back(
          Adjustment{candidate, price_of(candidate, day), positions_[candidate].shares,
                     schedule_.target(candidates_[candidate], judged)});
      // A holding that has been closed since the targets were judged stays in cash.
      if (const std::optional<Opening> entry = entry_for(target, judged);
          entry && (judged < positions_[candidate].free_from || !limits_for(*entry)))
        target.weight = 0;
    }
    size_targets(targets, run_.rules_on(day), run_.study.has_whole_shares, equity_at_fills(day),
                 ledger_.cash());
    // The sales come first, and pay for the purchases.
    std::stable_partition(targets.begin(), targets.end(),
                          [](const Adjustment& each) { return each.wanted < each.held; });
    for (const Adjustment& target : targets) {
      const Fill fill{day, target.price, Reason::kRebalance};
      order(target.candidate, target.wanted, fill);
      if (target.wanted == 0) {
        release(positions_[target.candidate]);
        continue;
      }
      if (const std::optional<Opening> entry = entry_for(target, judged))
        start_position(*entry, *limits_for(*entry), fill);
      start_leg(target.candidate, day);
    }
  }

  const Run& run_;
  Schedule schedule_;
  std::span<const Candidate> candidates_;
  Ledger ledger_;
  PooledVector<Position> positions_;  // for each candidate
  Phase entry_phase_;
  size_t delay_;       // the fewest days from a signal to its fill
  size_t next_entry_;  // the first day whose entries have not been passed
  size_t open_count_ = 0;
  std::priority_queue<Event, PooledVector<Event>> events_;
  std::vector<Opening> entries_;
  std::vector<Order> orders_;
};

}  // namespace

Outcome simulate(const Run& run, Report report) { return Account(run, report).finish(report); }

}  // namespace mimsy::backtest
