// Keeps a portfolio's daily totals. The time grows with the entries, and with the stocks times the
// days. Only one stock's prices are in memory at a time.
#include "mimsy/market/books.h"

#include <deque>

#include "mimsy/interrupt.h"
#include "mimsy/market/conversion.h"
#include "mimsy/market/stock.h"
#include "mimsy/series/period.h"
#include "mimsy/text.h"

namespace mimsy {
namespace {

using EntriesOf = std::map<std::string_view, std::vector<const Entry*>>;

bool is_holding(const Entry& entry) { return entry.action == Entry::Action::kHolding; }

// Past the calendar if it is a holding that never has a price.
Day counts_from(const Entry& entry, const Days& closes) {
  if (!is_holding(entry)) return *entry.day;
  return closes.empty() ? kLastDay + 1 : std::max(closes.first(), entry.day.value_or(kFirstDay));
}

// The shares of one stock that are held, oldest first. They are all long or all short.
class OpenLots {
 public:
  struct Outcome {
    double closed = 0;  // how many shares
    double realised = 0;
  };

  double shares() const { return shares_; }

  Outcome trade(double shares, double price) {
    Outcome outcome;
    shares_ = is_same(shares_, -shares) ? 0 : shares_ + shares;
    while (!lots_.empty() && lots_.front().shares * shares < 0) {
      Lot& lot = lots_.front();
      const bool is_exact = is_same(lot.shares, -shares);
      const bool takes_lot = is_exact || std::abs(shares) > std::abs(lot.shares);
      const double taken = takes_lot ? lot.shares : -shares;
      outcome.closed += std::abs(taken);
      outcome.realised += taken * (price - lot.price);
      shares = is_exact ? 0 : shares + taken;
      lot.shares -= taken;
      if (takes_lot) lots_.pop_front();
    }
    if (shares != 0) lots_.push_back({shares, price});
    if (shares_ == 0) lots_.clear();
    return outcome;
  }

 private:
  struct Lot {
    double shares;
    double price;
  };

  // Rounding must not leave a sliver of a lot.
  static bool is_same(double a, double b) { return !exceeds(a, b) && !exceeds(b, a); }

  std::deque<Lot> lots_;
  double shares_ = 0;
};

class Bookkeeper {
 public:
  Bookkeeper(Books& books, const Currencies& currencies, const Market& market, bool wants_gains)
      : books_(books), currencies_(currencies), market_(market), wants_gains_(wants_gains) {}

  void keep(std::span<const Entry> entries) {
    EntriesOf by_symbol;
    for (const Entry& entry : entries) {
      if (entry.has_shares()) by_symbol[entry.symbol].push_back(&entry);
      if (!is_holding(entry)) ledger_days_.push_back(*entry.day);
    }
    std::ranges::sort(ledger_days_);
    open_books(by_symbol);
    if (days_.empty()) return;
    for (const Entry& entry : entries) {
      if (!is_holding(entry)) add_cash(entry);
    }
    for (const auto& [symbol, own] : by_symbol) add_stock(symbol, own);
  }

 private:
  // An entry of shares, in today's shares and the portfolio's currency.
  struct Fill {
    size_t day;
    double shares;
    double price;
    bool is_trade;
  };

  const Conversion& conversion_for(const std::string& symbol, std::string from = {}) {
    if (from.empty()) from = market_.currency_of(symbol);
    if (from.empty()) from = currencies_.own;
    return conversions_.try_emplace(from, market_, from, currencies_.shown).first->second;
  }

  // The days on which it has a close, and a rate for that.
  Days closes_of(Stock& stock) {
    const auto close =
        stock.read("close", {.range = {}, .wants_values = false}, {Shares::kAsStored});
    return close ? conversion_for(stock.symbol()).days_with_rates(close->series.days) : Days();
  }

  void open_books(const EntriesOf& by_symbol) {
    Days days = Days::of(sorted_unique(ledger_days_));
    Day earliest = days.empty() ? kLastDay + 1 : days.first();
    Day all_priced = kFirstDay;
    for (const auto& [symbol, entries] : by_symbol) {
      Stock stock(market_, symbol);
      const Days closes = closes_of(stock);
      days = days | closes;
      for (const Entry* entry : entries) {
        earliest = std::min(earliest, counts_from(*entry, closes));
        if (!entry->day) all_priced = std::max(all_priced, counts_from(*entry, closes));
      }
    }
    books_.days = days.between({std::max(earliest, all_priced), kLastDay});
    days_ = books_.days.list();
    for (Values* column :
         {&books_.longs, &books_.shorts, &books_.gains, &books_.losses, &books_.shares,
          &books_.paid, &books_.brought, &books_.realised, &books_.basis, &books_.income,
          &books_.fees, &books_.deposits, &books_.withdrawals, &books_.opened, &books_.closed})
      *column = Values(days_.size(), 0);
  }

  size_t index_of(Day day) const { return std::ranges::lower_bound(days_, day) - days_.begin(); }

  double rate_for(const Entry& entry, Day day) {
    return conversion_for(entry.symbol, entry.currency).rate_on(day);
  }

  void add_gain(size_t day, double gain) { (gain < 0 ? books_.losses : books_.gains)[day] += gain; }

  void add_cash(const Entry& entry) {
    using enum Entry::Action;
    if (entry.amount == 0 && entry.fee == 0) return;
    const size_t day = index_of(*entry.day);
    const double rate = rate_for(entry, *entry.day);
    const double amount = entry.amount * rate;
    books_.fees[day] += entry.fee * rate;
    add_gain(day, -entry.fee * rate);
    if (entry.action == kDeposit || entry.action == kWithdrawal) {
      (amount < 0 ? books_.withdrawals : books_.deposits)[day] += std::abs(amount);
      return;
    }
    entry.action == kFee ? books_.fees[day] -= amount : books_.income[day] += amount;
    add_gain(day, amount);
  }

  std::vector<Fill> fills_of(Stock& stock, std::span<const Entry* const> entries,
                             const Days& closes) {
    const Splits splits =
        std::ranges::any_of(entries, [](const Entry* entry) { return entry->day.has_value(); })
            ? stock.splits()
            : Splits();
    std::vector<Fill> fills;
    for (const Entry* entry : entries) {
      const size_t day = index_of(counts_from(*entry, closes));
      if (day == days_.size()) continue;
      const double growth = entry->day ? split_factor_since(splits, *entry->day) : 1;
      const double rate = rate_for(*entry, is_holding(*entry) ? days_[day] : *entry->day);
      fills.push_back(
          {day, entry->shares * growth, entry->price * rate / growth, !is_holding(*entry)});
    }
    std::ranges::stable_sort(fills, {}, &Fill::day);
    return fills;
  }

  // A stock counts at its last close, or at the price of a trade since then.
  Series prices_of(const Series& close, std::span<const Fill> fills) const {
    std::map<Day, double> traded;
    for (const Fill& fill : fills) {
      if (fill.is_trade && !close.days.contains(days_[fill.day]))
        traded[days_[fill.day]] = fill.price;
    }
    std::vector<Point> points;
    points.reserve(traded.size());
    for (const auto& [day, price] : traded) points.push_back({day, price});
    return last_known(points.empty() ? close : fill_gaps(close, series_of(std::move(points))),
                      books_.days);
  }

  // What each share gains on each day of `prices`. Holdings earn the market's dividends, but a
  // ledger records its own, so those stop counting with its first line.
  Values gains_of(Stock& stock, const Series& close, const Series& prices) {
    const Series before = shift(prices, -1);
    Series gains = calculate(Arithmetic::kSubtract, &prices, &before);
    const DayRange held{kFirstDay, ledger_days_.empty() ? kLastDay : ledger_days_.front() - 1};
    if (held.last > prices.days.first()) {
      const Series last = shift(close, -1).between(held);
      const Series invested{last.days, calculate(Unary::kAbs, last.values).values};
      const Series returns = conversion_for(stock.symbol()).returns(stock.whole("ret"), close.days);
      gains = fill_gaps(calculate(Arithmetic::kMultiply, &invested, &returns), gains);
    }
    return gains.spread_over(prices.days);
  }

  void add_fill(const Fill& fill, OpenLots& lots, double last_price) {
    const auto [closed, realised] = lots.trade(fill.shares, fill.price);
    books_.shares[fill.day] += fill.shares;
    books_.paid[fill.day] += fill.shares * fill.price;
    books_.realised[fill.day] += realised;
    books_.basis[fill.day] += fill.shares * fill.price + realised;
    if (!fill.is_trade) return void(books_.brought[fill.day] += fill.shares * fill.price);
    books_.closed[fill.day] += closed * std::abs(fill.price);
    books_.opened[fill.day] += (std::abs(fill.shares) - closed) * std::abs(fill.price);
    add_gain(fill.day, fill.shares * (last_price - fill.price));
  }

  void add_stock(std::string_view symbol, std::span<const Entry* const> entries) {
    Stock stock(market_, symbol);
    const Series close = conversion_for(stock.symbol()).amounts(stock.whole("close"));
    const std::vector<Fill> fills = fills_of(stock, entries, close.days);
    if (fills.empty()) return;
    const Series prices = prices_of(close, fills);
    const size_t unpriced = days_.size() - prices.size();
    if (fills.front().day < unpriced)
      throw Error(sqlstate::kOutOfRange, "the price of a trade in {} is too large", symbol);
    const Values gains = wants_gains_ ? gains_of(stock, close, prices) : Values();
    OpenLots lots;
    for (size_t i = 0; i < fills.size(); ++i) {
      check_interrupt();
      const size_t first = fills[i].day;
      const size_t end = i + 1 < fills.size() ? fills[i + 1].day : days_.size();
      add_fill(fills[i], lots, prices.values[first - unpriced]);
      const double shares = lots.shares();
      if (shares == 0) continue;
      add_scaled(prices.values.span().subspan(first - unpriced, end - first), shares,
                 (shares < 0 ? books_.shorts : books_.longs).data() + first);
      for (size_t day = first + 1; wants_gains_ && day <= end && day < days_.size(); ++day)
        add_gain(day, shares * gains[day - unpriced]);
    }
  }

  Books& books_;
  const Currencies& currencies_;
  const Market& market_;
  bool wants_gains_;
  std::vector<Day> days_;
  std::vector<Day> ledger_days_;                   // of each line
  std::map<std::string, Conversion> conversions_;  // by the currency that they are from
};

}  // namespace

Books::Books(std::span<const Entry> entries, const Currencies& currencies, const Market& market,
             bool wants_gains) {
  Bookkeeper(*this, currencies, market, wants_gains).keep(entries);
}

}  // namespace mimsy
