// Finds when a position next changes. That depends on its stock alone, and not on the account.
#include "mimsy/backtest/position.h"

namespace mimsy::backtest {
namespace {

class LegFinder {
 public:
  LegFinder(const Run& run, Position& position, size_t bar)
      : timing_(run.study.timing),
        position_(position),
        prices_(position.prices),
        first_bar_(bar),
        end_(run.end),
        bars_(prices_.bar_from(run.end)),
        found_{{run.end, Phase::kDelistings}, bars_, {}} {}

  // Of two exits at one moment, the one that is offered first gives the reason.
  void offer(size_t bar, Phase phase, Reason reason) {
    const Moment moment{bar < bars_ ? prices_.day_of(bar) : end_, phase};
    if (bar <= bars_ && moment < found_.moment) found_ = {moment, bar, reason};
  }

  // The first of these signals that is judged once the position is held.
  void offer_signals(std::span<const uint64_t> signals, Phase phase, Reason reason) {
    const size_t delay = timing_ == Timing::kClose ? 0 : 1;
    const size_t day = next_bit(signals, prices_.day_of(first_bar_) + 1 - delay);
    if (day != kNoBit) offer(std::min(prices_.bar_from(day + delay), bars_), phase, reason);
  }

  void offer_delisting() {
    const auto ending = std::ranges::lower_bound(prices_.endings, first_bar_);
    if (ending != prices_.endings.end() && prices_.day_of(*ending) + 1 < end_)
      offer(*ending, Phase::kDelistings, Reason::kDelisted);
  }

  LegEnd finish() {
    if (position_.levels.any() && follow_prices()) return found_;
    if (found_.bar < bars_) {
      found_.price = found_.moment.phase < Phase::kDuringDay ? prices_.open_at(found_.bar)
                                                             : prices_.close[found_.bar];
    }
    return found_;
  }

 private:
  // Whether a limit is reached before the leg would otherwise end.
  bool follow_prices() {
    Levels& levels = position_.levels;
    for (size_t bar = first_bar_; bar < bars_; ++bar) {
      const size_t day = prices_.day_of(bar);
      if (bar > first_bar_) {
        if (Moment{day, Phase::kExitsAtOpen} >= found_.moment) return false;
        const double open = prices_.open_at(bar);
        if (const auto limit = levels.reached(open, open)) {
          found_ = {{day, Phase::kExitsAtOpen}, bar, limit->first, open};
          return true;
        }
      }
      // The range of a day on whose close the shares were set came before them.
      if (bar > first_bar_ || timing_ == Timing::kNextOpen) {
        if (Moment{day, Phase::kDuringDay} >= found_.moment) return false;
        if (const auto limit = levels.reached(prices_.low_at(bar), prices_.high_at(bar))) {
          found_ = {{day, Phase::kDuringDay}, bar, limit->first, limit->second};
          return true;
        }
      }
      levels.follow(prices_.close[bar]);
    }
    return false;
  }

  Timing timing_;
  Position& position_;
  const Prices& prices_;
  size_t first_bar_;
  size_t end_;
  size_t bars_;  // how many are within the run
  LegEnd found_;
};

}  // namespace

Levels::Levels(const Rules& rules, Side side, double fill,
               const std::array<double, kLimits.size()>& amounts)
    : any_(true), sign_(sign_of(side)), best_(sign_ * fill) {
  const auto distance = [&](Detail limit) {
    return amounts[limit] * (rules.limits[limit]->is_fraction ? fill : 1);
  };
  if (rules.limits[kStopLoss]) stop_ = best_ - distance(kStopLoss);
  if (rules.limits[kTakeProfit]) target_ = best_ + distance(kTakeProfit);
  if (rules.limits[kTrailingStop]) {
    trail_ = amounts[kTrailingStop];
    trails_by_fraction_ = rules.limits[kTrailingStop]->is_fraction;
  }
}

std::optional<std::pair<Reason, double>> Levels::stop() const {
  if (trail_) {
    const double trailing = best_ - *trail_ * (trails_by_fraction_ ? std::abs(best_) : 1);
    if (!stop_ || exceeds(trailing, *stop_)) return {{Reason::kTrailingStop, sign_ * trailing}};
  }
  return stop_ ? std::optional(std::pair(Reason::kStopLoss, sign_ * *stop_)) : std::nullopt;
}

std::optional<std::pair<Reason, double>> Levels::target() const {
  return target_ ? std::optional(std::pair(Reason::kTakeProfit, sign_ * *target_)) : std::nullopt;
}

std::optional<std::pair<Reason, double>> Levels::reached(double low, double high) const {
  const auto [worst, best] = sign_ > 0 ? std::pair(low, high) : std::pair(-high, -low);
  if (const auto nearer = stop(); nearer && !exceeds(worst, sign_ * nearer->second)) return nearer;
  return target_ && !exceeds(*target_, best) ? target() : std::nullopt;
}

Reach reach_of_leg(const Run& run, const Schedule& schedule, const Candidate& candidate, Side side,
                   size_t day) {
  return {day, std::min({next_bit(candidate.exits[side], day + 1),
                         next_bit(schedule.judged(), day + 1), run.end})};
}

LegEnd find_leg_end(const Run& run, const Schedule& schedule, const Candidate& candidate,
                    Position& position, size_t bar) {
  const Timing timing = run.study.timing;
  LegFinder finder(run, position, bar);
  finder.offer_signals(candidate.exits[position.side()], exit_phase(timing), Reason::kSignal);
  finder.offer(position.last_bar - position.prices.bars_before, exit_phase(timing), Reason::kTime);
  finder.offer_signals(schedule.judged(), entry_phase(timing), Reason::kRebalance);
  finder.offer_delisting();
  return finder.finish();
}

}  // namespace mimsy::backtest
