// Turns one run's signals into bits for the days of the test.
#include "mimsy/backtest/schedule.h"

#include "mimsy/interrupt.h"
#include "mimsy/series/calendar.h"

namespace mimsy::backtest {
namespace {

// Moves each signal to the first day from its own on, or after it, on which the stock trades.
// Adding a signal to the days without trade carries it to the first day past them.
Bits fills_of(std::span<const uint64_t> signals, std::span<const uint64_t> trading,
              bool on_same_day) {
  Bits fills(signals.size());
  uint64_t shifted_out = 0;
  uint64_t carry = 0;
  for (size_t i = 0; i < fills.size(); ++i) {
    const uint64_t due = on_same_day ? signals[i] : signals[i] << 1 | shifted_out;
    shifted_out = signals[i] >> 63;
    const uint64_t idle = ~trading[i];
    const unsigned __int128 sum = static_cast<unsigned __int128>(idle) + (due & idle) + carry;
    carry = static_cast<uint64_t>(sum >> 64);
    fills[i] = (static_cast<uint64_t>(sum) | due) & trading[i];
  }
  return fills;
}

// The days on which the stock trades. Unless it has ended, those include the day after the run.
Bits trading_days(const Prices& prices, size_t end, size_t words) {
  Bits trading(words, prices.days.empty() ? ~uint64_t{0} : 0);
  if (prices.size() == 0) return Bits(words);
  if (prices.days.empty()) return trading;
  const size_t bars = prices.bar_from(end);
  for (const uint32_t day : prices.days.first(bars)) set_bit(trading, day);
  if (bars == 0) return trading;
  const bool has_ended =
      prices.day_of(bars - 1) + 1 < end && std::ranges::binary_search(prices.endings, bars - 1);
  if (!has_ended) set_bit(trading, end);
  return trading;
}

// The symbol is another company's when it comes back. Signals have already been dropped so, but a
// mix is ordered on every day that is judged.
void drop_while_delisted(Bits& entries, const Prices& prices, Timing timing) {
  for (const size_t bar : prices.endings) {
    if (bar + 1 == prices.size()) continue;
    const size_t end = std::min(prices.day_of(bar + 1), 64 * entries.size());
    for (size_t day = prices.day_of(bar) + (timing == Timing::kClose ? 1 : 0); day < end; ++day)
      entries[day / 64] &= ~(uint64_t{1} << day % 64);
  }
}

}  // namespace

Days period_ends(const Days& days, Span unit) {
  return unit == Span{} ? days : last_days(days, unit);
}

Schedule::Schedule(const Run& run)
    : run_(run),
      words_(words_for(run.end + 1)),
      places_(run.stocks.size(), kNoBit),
      any_fills_(words_) {
  const Days& days = run.calendar.days;
  const std::optional<Span>& unit = run.study.rebalancing;
  const Days ends = unit ? period_ends(days, *unit) : Days();
  for (size_t stage = 0; stage < run.stages.size(); ++stage) {
    const size_t first = run.stages[stage].first;
    const Days judged =
        unit ? ends.between(dates_of(stage)) | days.slice(first, first + 1) : Days();
    add_marks(judged_, judged);
    for (const Side side : kSides) add_entries(stage, side, judged);
  }
  for (size_t stage = 0; stage < run.stages.size(); ++stage) {
    for (const Side side : kSides) add_exits(stage, side);
  }
  std::ranges::sort(candidates_, {}, &Candidate::stock);
  for (Candidate& candidate : candidates_) add_fills(candidate);
}

DayRange Schedule::dates_of(size_t stage) const {
  const size_t end = stage + 1 < run_.stages.size() ? run_.stages[stage + 1].first : run_.end;
  return run_.calendar.days.slice(run_.stages[stage].first, end).range();
}

Candidate& Schedule::candidate_for(size_t stock) {
  if (places_[stock] == kNoBit) {
    places_[stock] = candidates_.size();
    candidates_.push_back({stock});
  }
  return candidates_[places_[stock]];
}

void Schedule::add_marks(Bits& marks, const Days& days) const {
  if (days.empty()) return;
  Bits more = run_.calendar.days.mark(days);
  more.resize(words_);
  if (marks.empty()) return void(marks = std::move(more));
  for (size_t i = 0; i < words_; ++i) marks[i] |= more[i];
}

void Schedule::add_entries(size_t stage, Side side, const Days& judged) {
  const Rules& rules = *run_.stages[stage].rules;
  const auto& [entry, exit, choice] = rules.sides[side];
  if (!entry) return;
  const DayRange dates = dates_of(stage);
  // A mix is ordered whether or not its stocks trade on the day.
  for (size_t stock = 0; stock < rules.mix.size(); ++stock) {
    if (sign_of(side) * rules.mix[stock] > 0) add_marks(candidate_for(stock).entries[side], judged);
  }
  if (rules.mix.empty()) {
    for (const Signal& signal : run_.stocks.signals(choice.value_or(*entry), dates)) {
      const Days days = run_.study.rebalancing ? signal.days & judged : signal.days;
      if (!days.empty()) add_marks(candidate_for(signal.stock).entries[side], days);
    }
  }
  const auto is_carried = [](const std::optional<Limit>& limit) {
    return limit && !limit->constant;
  };
  if (!rules.is_weighted && rules.preference == 0 && std::ranges::none_of(rules.limits, is_carried))
    return;
  for (Signal& signal : run_.stocks.signals(*entry, dates)) {
    if (places_[signal.stock] == kNoBit) continue;
    auto& details = candidates_[places_[signal.stock]].details;
    details.resize(kSides.size() * run_.stages.size());
    details[kSides.size() * stage + side] = std::move(signal);
  }
}

void Schedule::add_exits(size_t stage, Side side) {
  const std::optional<size_t>& exit = run_.stages[stage].rules->sides[side].exit;
  if (!exit) return;
  for (const Signal& signal : run_.stocks.signals(*exit, dates_of(stage))) {
    if (places_[signal.stock] != kNoBit)
      add_marks(candidates_[places_[signal.stock]].exits[side], signal.days);
  }
}

void Schedule::add_fills(Candidate& candidate) {
  check_interrupt();
  Words spare;
  const Prices prices = run_.stocks.prices(candidate.stock, {}, spare);
  const Bits trading = trading_days(prices, run_.end, words_);
  for (const Side side : kSides) {
    Bits& entries = candidate.entries[side];
    if (entries.empty()) continue;
    const Bits& exits = candidate.exits[side];
    for (size_t i = 0; i < exits.size(); ++i) entries[i] &= ~exits[i];
    if (!run_.stages.front().rules->mix.empty())
      drop_while_delisted(entries, prices, run_.study.timing);
    const Bits& fills = candidate.fills[side] =
        fills_of(entries, trading, run_.study.timing == Timing::kClose);
    for (size_t i = 0; i < words_; ++i) any_fills_[i] |= fills[i];
    if (run_.study.rebalancing) add_up_weights(candidate, side);
  }
}

void Schedule::add_up_weights(const Candidate& candidate, Side side) {
  PooledVector<double>& totals = total_weights_[side];
  totals.resize(run_.end);
  const Bits& entries = candidate.entries[side];
  for (size_t day = next_bit(entries, 0); day != kNoBit; day = next_bit(entries, day + 1))
    totals[day] += weight_of(candidate, side, day);
}

double Schedule::weight_of(const Candidate& candidate, Side side, size_t day) const {
  return run_.rules_on(day).is_weighted ? detail(candidate, side, kWeight, day) : 1;
}

double Schedule::target(const Candidate& candidate, size_t day) const {
  const std::vector<double>& mix = run_.rules_on(day).mix;
  double share = 0;
  for (const Side side : kSides) {
    if (candidate.entries[side].empty() || !test_bit(candidate.entries[side], day)) continue;
    share += !mix.empty()
                 ? mix[candidate.stock]
                 : sign_of(side) * weight_of(candidate, side, day) / total_weights_[side][day];
  }
  return share;
}

double Schedule::detail(const Candidate& candidate, Side side, Detail detail, size_t day) const {
  const size_t place = kSides.size() * run_.stage_on(day) + side;
  if (place >= candidate.details.size() || !candidate.details[place]) return NAN;
  return run_.stocks.detail(*candidate.details[place], detail, run_.calendar.days.at(day));
}

std::span<const size_t> Schedule::filling_on(size_t day) {
  if (std::exchange(current_word_, day / 64) != day / 64) {
    in_word_.clear();
    for (size_t i = 0; i < candidates_.size(); ++i) {
      uint64_t word = 0;
      for (const Bits& fills : candidates_[i].fills)
        word |= fills.empty() ? 0 : fills[current_word_];
      if (word != 0) in_word_.emplace_back(i, word);
    }
  }
  filling_.resize(in_word_.size());
  size_t count = 0;
  for (const auto& [candidate, word] : in_word_) {
    filling_[count] = candidate;
    count += word >> (day % 64) & 1;
  }
  return std::span(filling_).first(count);
}

}  // namespace mimsy::backtest
