// Keeps the books of one account.
#include "mimsy/backtest/ledger.h"

namespace mimsy::backtest {
namespace {

constexpr double kDaysInYear = 365;

Trade trade_of(size_t stock, const Position& position, const Lot& lot, double shares,
               double price) {
  const Side side = position.side();
  return {stock,
          side,
          {},
          lot.day,
          0,
          lot.price,
          price,
          shares,
          shares * (lot.costs + (position.fees - lot.fees_before)),
          sign_of(side) * shares * (position.dividends - lot.dividends_before) + 0};
}

}  // namespace

Ledger::Ledger(const Run& run, Report report)
    : curve{Values(run.end - run.first()), Values(run.end - run.first(), 0)},
      run_(run),
      report_(report),
      start_(run.stages.front().rules->start),
      cash_(start_),
      next_(run.first()) {
  if (report_ == Report::kJournal)
    record({}, {.action = Entry::Action::kDeposit, .day = {}, .amount = start_});
  const auto accrues = [](const Stage& stage) {
    return stage.rules->borrow != 0 || stage.rules->interest != 0 || stage.rules->interest_series;
  };
  if (std::ranges::none_of(run.stages, accrues)) return;
  dates_ = run.calendar.days.slice(run.first(), run.end).list();
  fees_.resize(dates_.size());
}

// The time since the day before, which must be in the run too.
double Ledger::years_before(size_t day) const {
  const size_t i = day - run_.first();
  return (dates_[i] - dates_[i - 1]) / kDaysInYear;
}

double Ledger::interest_rate_on(size_t day) const {
  const Rules& rules = run_.rules_on(day);
  if (!rules.interest_series) return rules.interest;
  const double rate = run_.calendar.rates[*rules.interest_series][day];
  return std::isnan(rate) ? 0 : rate;
}

void Ledger::advance_to(size_t day) {
  const size_t first = run_.first();
  if (dates_.empty()) {
    fill_with(std::span(curve.cash.data() + (next_ - first), day - next_), cash_);
    next_ = day;
  }
  while (next_ < day) {
    curve.cash[next_ - first] = cash_;
    if (++next_ == run_.end) break;
    const double interest = cash_ * interest_rate_on(next_ - 1) * years_before(next_);
    cash_ += interest - fees_[next_ - first];
    if (report_ != Report::kJournal) continue;
    record({}, {.action = Entry::Action::kInterest, .day = {}, .amount = interest});
    record({}, {.action = Entry::Action::kFee, .day = {}, .amount = -fees_[next_ - first]});
  }
}

// The entry is dated on the day that the books have come to.
void Ledger::record(std::optional<size_t> stock, Entry entry) {
  if (entry.shares == 0 && entry.amount == 0) return;
  entry.day = run_.calendar.days.at(next_);
  if (stock) entry.symbol = run_.stocks.symbol(*stock);
  entry.currency = run_.study.currency;
  journal.push_back(std::move(entry));
}

void Ledger::pay_dividend(size_t stock, Position& position, double amount) {
  if (report_ == Report::kJournal) {
    record(stock,
           {.action = Entry::Action::kDividend, .day = {}, .amount = position.shares * amount});
  }
  cash_ += position.shares * amount;
  position.dividends += amount;
}

void Ledger::note(const Trade& trade) {
  ++totals.count;
  totals.costs += trade.costs;
  if (report_ == Report::kTrades) trades.push_back(trade);
  if (!trade.reason) return;
  const double profit = trade.profit();
  ++totals.closed;
  totals.wins += profit > 0 ? 1 : 0;
  totals.gains += std::max(profit, 0.0);
  totals.losses -= std::min(profit, 0.0);
}

// `costs` are for each share.
void Ledger::close_lots(size_t stock, Position& position, double shares, double costs,
                        const Fill& fill) {
  const bool closes_all = shares == std::abs(position.shares);
  while (position.oldest_lot < position.lots.size() && (closes_all || shares > 0)) {
    Lot& lot = position.lots[position.oldest_lot];
    // Rounding must not leave a sliver of a lot, nor take one from the next.
    const bool takes_lot = closes_all || !exceeds(lot.shares, shares);
    const double taken = takes_lot ? lot.shares : shares;
    Trade trade = trade_of(stock, position, lot, taken, fill.price);
    trade.reason = fill.reason;
    trade.exit_day = fill.day;
    trade.costs += taken * costs;
    note(trade);
    shares = exceeds(shares, taken) ? shares - taken : 0;
    lot.shares -= taken;
    if (takes_lot) ++position.oldest_lot;
  }
  if (!closes_all) return;
  position.lots.clear();
  position.oldest_lot = 0;
}

void Ledger::trade(size_t stock, Position& position, double shares, const Fill& fill) {
  const double change = shares - position.shares;
  if (change == 0) return;
  const Rules& rules = run_.rules_on(fill.day);
  const double value = std::abs(change * fill.price);
  double costs = value * rules.costs + rules.commission;
  // An account that is only long cannot come to owe, whether by a commission or by rounding.
  const bool is_only_long = !rules.sides[kShort].entry;
  cash_ -= change * fill.price;
  if (is_only_long && change < 0) costs = std::clamp(cash_, 0.0, costs);
  cash_ -= costs;
  if (is_only_long && change > 0 && cash_ < kTie * value) cash_ = 0;
  totals.traded += value;
  if (report_ == Report::kJournal) {
    using enum Entry::Action;
    record(stock,
           {change > 0 ? (position.shares < 0 ? kCover : kBuy) : (shares < 0 ? kShort : kSell),
            {},
            {},
            change,
            fill.price,
            costs});
  }

  const double costs_per_share = costs / std::abs(change);
  const bool keeps_side = shares * position.shares > 0;
  const double growth = std::abs(shares) - (keeps_side ? std::abs(position.shares) : 0);
  if (position.is_open() && (!keeps_side || growth < 0)) {
    close_lots(stock, position, keeps_side ? -growth : std::abs(position.shares), costs_per_share,
               fill);
  }
  if (growth > 0) {
    position.lots.push_back(
        {fill.day, fill.price, growth, costs_per_share, position.dividends, position.fees});
  }
  position.shares = shares;
}

void Ledger::hold(Position& position, size_t bar, size_t end) {
  const Prices& prices = position.prices;
  const size_t first = run_.first();
  const bool is_short = position.side() == kShort;
  if (is_short && curve.shorts.size() == 0) curve.shorts = Values(curve.longs.size(), 0);
  double* worth = (is_short ? curve.shorts : curve.longs).data();
  const double shares = std::abs(position.shares);
  const bool pays_fees = is_short && !fees_.empty();
  size_t day = prices.day_of(bar);
  const size_t count = end - day;
  if (count == 0) return;
  const bool has_every_day =
      bar + count <= prices.size() && prices.day_of(bar + count - 1) + 1 == end;
  if (has_every_day && !pays_fees)
    return add_scaled(prices.close.subspan(bar, count), shares, worth + (day - first));
  for (; day < end; ++day) {
    if (bar + 1 < prices.size() && prices.day_of(bar + 1) == day) ++bar;
    worth[day - first] += shares * prices.close[bar];
    if (!pays_fees || day + 1 == run_.end) continue;
    const double fee = prices.close[bar] * run_.rules_on(day).borrow * years_before(day + 1);
    position.fees += fee;
    fees_[day + 1 - first] += shares * fee;
  }
}

void Ledger::note_open(size_t stock, const Position& position, double close) {
  for (const Lot& lot : std::span(position.lots).subspan(position.oldest_lot))
    note(trade_of(stock, position, lot, lot.shares, close));
}

}  // namespace mimsy::backtest
