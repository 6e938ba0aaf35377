// Takes from each stock's results what a backtest needs.
#include "mimsy/engine/backtest_sinks.h"

#include "mimsy/backtest/reports.h"
#include "mimsy/series/calendar.h"

namespace mimsy::engine {
namespace {

using backtest::PriceHistory;
using backtest::SignalSeries;
using backtest::Study;

Series series_in(const Frame& frame, Ref ref, DayRange dates) {
  return between(frame.value(ref), dates)->series();
}

// The day before each gap that is too long to be a halt.
std::vector<Day> days_before_long_gaps(const Days& days) {
  std::vector<Day> found = days_after_long_gaps(days);
  for (Day& day : found) day = days.at(days.count_before(day) - 1);
  return found;
}

// A stock has no signals before its first close, or from a delisting until it is listed again.
Days while_listed(Days signals, const Days& life, backtest::Timing timing) {
  signals = signals.between({life.first(), kLastDay});
  for (const Day last : days_before_long_gaps(life)) {
    const Day relisted = life.at(life.count_before(last) + 1);
    signals = signals -
              signals.between({timing == backtest::Timing::kClose ? last + 1 : last, relisted - 1});
  }
  return signals;
}

// `own` are the days of the stock's closes, within the test.
std::vector<SignalSeries> signals_in(const Frame& frame, const BacktestInputs& inputs,
                                     const Study& study, const Days& own) {
  const auto days_of = [&](Ref condition) {
    return between(frame.value(condition), study.dates)->condition().holds;
  };
  const Days judged = study.rebalancing ? backtest::possibly_judged(study, own) : own;
  const bool has_long_gap = !days_after_long_gaps(own).empty();
  std::vector<SignalSeries> signals;
  signals.reserve(inputs.signals.size());
  for (const auto& [condition, details, is_for_targets, unless] : inputs.signals) {
    SignalSeries& signal = signals.emplace_back();
    signal.days = condition ? days_of(*condition) : judged;
    if (condition && is_for_targets) signal.days = signal.days & judged;
    if (unless) signal.days = signal.days - days_of(*unless);
    if (has_long_gap || (!signal.days.empty() && signal.days.first() < own.first())) {
      signal.days =
          while_listed(signal.days, whole(frame.value(inputs.close))->days(), study.timing);
    }
    for (size_t i = 0; i < details.size(); ++i) {
      if (details[i])
        signal.details[i] = series_in(frame, *details[i], study.dates).only_on(signal.days);
    }
  }
  return signals;
}

PriceHistory::Inputs prices_in(const StockResults& stock, const BacktestInputs& inputs,
                               const Study& study) {
  const DayRange dates = study.dates;
  PriceHistory::Inputs prices{series_in(stock.frame, inputs.close, dates)};
  const std::array others{&prices.open, &prices.high, &prices.low};
  for (size_t i = 0; i < others.size(); ++i) {
    if (inputs.other_prices[i]) *others[i] = series_in(stock.frame, *inputs.other_prices[i], dates);
  }
  prices.payouts = stock.stock->payouts(study.currency);
  return prices;
}

std::vector<Series> rates_in(const Frame& frame, const BacktestInputs& inputs) {
  std::vector<Series> rates(inputs.rates.size());
  for (size_t i = 0; i < rates.size(); ++i)
    rates[i] = whole(frame.value(inputs.rates[i]))->series();
  return rates;
}

// The last day of the closes, unless more lie beyond those that were read, and each before a long
// gap.
Days endings_of(const Value& close) {
  const Days& days = close.days();
  std::vector<Day> endings = days_before_long_gaps(days);
  if (!days.empty() && close.range().last == kLastDay) endings.push_back(days.last());
  return Days::of(endings);
}

// With targets, it leaves out the stock's choices, which need the other stocks.
backtest::Stake stake_of(const Study& study, std::span<const SignalSeries> signals) {
  backtest::Stake stake;
  std::optional<Days> exits;
  for (const backtest::Trial& trial : study.trials) {
    for (const auto& [entry, exit, choice] : trial.rules.sides) {
      if (!entry || choice) continue;
      stake.entries = stake.entries | signals[*entry].days;
      const Days own = exit ? signals[*exit].days : Days();
      exits = exits ? *exits & own : own;
    }
  }
  stake.exits = exits.value_or(Days());
  return stake;
}

}  // namespace

void Census::add(const Days& days) {
  if (!days.empty()) add(Census{1, {days.last(), days.last()}});
}

void Census::add(const Census& other) {
  stocks += other.stocks;
  has_entry |= other.has_entry;
  last_days = hull(last_days, other.last_days);
}

void SeparateAccounts::make_blocks(const StockResults& stock) {
  PriceHistory::Inputs inputs = prices_in(stock, inputs_, study_);
  const Days& days = inputs.close.days;
  if (days.empty()) return;
  inputs.endings = Days::of(days_before_long_gaps(days));
  census.add(days);
  const backtest::Calendar calendar =
      backtest::make_calendar(days, benchmark_, rates_in(stock.frame, inputs_));
  backtest::Samples samples(study_, calendar);
  if (!samples.has_enough_days()) return;
  const PriceHistory prices(inputs, days);
  const std::vector<SignalSeries> signals = signals_in(stock.frame, inputs_, study_, days);
  for (const backtest::Trial& trial : study_.trials) {
    for (const auto& side : trial.rules.sides)
      census.has_entry |= side.entry && !signals[*side.entry].days.empty();
  }
  const backtest::OneStock alone(stock.symbol, prices, signals);
  samples.score(alone, run_in_turn);
  backtest::write_report(study_.report, study_, alone, calendar, samples,
                         [&](RowBlock&& block) { pending_.push_back({std::move(block)}); });
}

void SeparateAccounts::merge(Sink& part) {
  BlockSink::merge(part);
  census.add(static_cast<SeparateAccounts&>(part).census);
}

void SignalSink::add(const StockResults& stock) {
  Held held{stock.symbol, between(stock.frame.value(inputs_.close), study_.dates)->days(), {}, {}};
  if (!held.days.empty()) {
    held.signals = signals_in(stock.frame, inputs_, study_, held.days);
    held.stake = stake_of(study_, held.signals);
  }
  if (stocks_ == nullptr) return held_.push_back(std::move(held));
  // The main thread always has the first stock.
  if (stocks_->stakes.empty()) stocks_->rates = rates_in(stock.frame, inputs_);
  keep(std::move(held));
}

void SignalSink::keep(Held stock) {
  const size_t number = stocks_->store.add_stock(stock.symbol);
  stocks_->stakes.push_back(std::move(stock.stake));
  stocks_->lives.push_back(stock.days.range());
  if (stock.days.empty()) return;
  stocks_->days = stocks_->days | stock.days;
  stocks_->census.add(stock.days);
  for (size_t i = 0; i < stock.signals.size(); ++i) {
    stocks_->store.add_signal(i, number, stock.signals[i]);
    rows += stock.signals[i].days.size();
  }
}

void SignalSink::merge(Sink& part) {
  for (Held& stock : static_cast<SignalSink&>(part).held_) keep(std::move(stock));
}

void PriceSink::add(const StockResults& stock) {
  backtest::Store& store = stocks_.store;
  const size_t number = store.number_of(stock.symbol);
  PriceHistory::Inputs inputs = prices_in(stock, inputs_, study_);
  const ValuePtr& close = stock.frame.value(inputs_.close);
  inputs.endings = endings_of(close->covers(study_.dates) ? *close : *whole(close));
  const Days& own = inputs.close.days;
  const bool is_mix = !study_.trials.front().rules.mix.empty();
  PriceHistory prices(inputs, is_mix ? own : days_at_stake(study_, stocks_.stakes[number], own),
                      &stocks_.days);
  if (is_part_) return void(held_.emplace_back(number, std::move(prices)));
  store.add_prices(number, prices.view());
}

void PriceSink::merge(Sink& part) {
  for (const auto& [number, prices] : static_cast<PriceSink&>(part).held_)
    stocks_.store.add_prices(number, prices.view());
}

}  // namespace mimsy::engine
