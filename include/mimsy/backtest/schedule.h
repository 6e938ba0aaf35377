// One run's signals, as bits for the days of the test: what is signalled, and when that would fill.
#pragma once

#include "mimsy/backtest/stocks.h"

namespace mimsy::backtest {

// A run follows one set of rules, or in a walk forward, several in turn.
struct Stage {
  size_t first;  // the day from which its signals are judged
  const Rules* rules;
};

// An account's life: from its first stage's day, up to but not including `end`.
struct Run {
  size_t first() const { return stages.front().first; }
  size_t stage_on(size_t day) const {
    return std::ranges::upper_bound(stages, day, {}, &Stage::first) - stages.begin() - 1;
  }
  const Rules& rules_on(size_t day) const { return *stages[stage_on(day)].rules; }

  const Study& study;
  const Stocks& stocks;
  const Calendar& calendar;
  std::span<const Stage> stages;
  size_t end;
};

// A stock that the run has some signal to enter.
struct Candidate {
  size_t stock;
  // Each is empty if it has no bit. They have room for the day after the run.
  std::array<Bits, 2> entries = {};
  std::array<Bits, 2> exits = {};
  std::array<Bits, 2> fills = {};  // the days on which the entries would fill
  // For each stage and then each side, the signal that carries the entries' details.
  PooledVector<std::optional<Signal>> details = {};
};

class Schedule {
 public:
  explicit Schedule(const Run& run);

  // In order of symbol. An account knows a stock by its place among these.
  std::span<const Candidate> candidates() const { return candidates_; }
  // The first day from `day` on on which some entry would fill, or kNoBit.
  size_t next_fill(size_t day) const { return next_bit(any_fills_, day); }
  // The candidates that have such a fill on the day. The result lasts until the next call.
  std::span<const size_t> filling_on(size_t day);

  // With targets, the days on which they are judged.
  std::span<const uint64_t> judged() const { return judged_; }
  // The share of the equity that the candidate should have as of such a day. A short's is negative.
  double target(const Candidate& candidate, size_t day) const;

  // As of the day of an entry signal. NaN if it has no value.
  double detail(const Candidate& candidate, Side side, Detail detail, size_t day) const;

 private:
  DayRange dates_of(size_t stage) const;
  Candidate& candidate_for(size_t stock);
  void add_marks(Bits& marks, const Days& days) const;
  void add_entries(size_t stage, Side side, const Days& judged);
  void add_exits(size_t stage, Side side);
  void add_fills(Candidate& candidate);
  void add_up_weights(const Candidate& candidate, Side side);
  double weight_of(const Candidate& candidate, Side side, size_t day) const;

  const Run& run_;
  size_t words_;
  PooledVector<Candidate> candidates_;
  PooledVector<size_t> places_;  // of each stock among the candidates, while they are gathered
  Bits any_fills_;
  Bits judged_;
  std::array<PooledVector<double>, 2> total_weights_;  // by day
  // The candidates that have a fill in one word of days, with that word.
  size_t current_word_ = kNoBit;
  PooledVector<std::pair<size_t, uint64_t>> in_word_;
  PooledVector<size_t> filling_;
};

// The last of `days` in each period of rebalancing. An empty unit stands for every day.
Days period_ends(const Days& days, Span unit);

}  // namespace mimsy::backtest
