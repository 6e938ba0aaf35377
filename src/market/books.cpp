// Keeps a portfolio's daily totals. The time grows with the entries, and with the stocks times the
// days. Only one stock's prices are in memory at a time.
#include "mimsy/market/books.h"

#include <unordered_map>

#include "mimsy/interrupt.h"
#include "mimsy/market/conversion.h"
#include "mimsy/market/stock.h"
#include "mimsy/series/period.h"
#include "mimsy/text.h"

namespace mimsy {
namespace {

// One stock's entries of shares.
struct Position {
  std::string_view symbol;
  PooledVector<const Entry*> entries = {};
  Days days = {};  // those on which it has a close, and a rate for that
};

// In order of symbol, so that the sums do not depend on the order of the entries.
std::vector<Position> positions_in(std::span<const Entry> entries) {
  std::vector<Position> positions;
  std::unordered_map<std::string_view, size_t> places;
  for (const Entry& entry : entries) {
    if (!entry.has_shares()) continue;
    const auto [place, is_new] = places.try_emplace(entry.symbol, positions.size());
    if (is_new) positions.push_back({entry.symbol});
    positions[place->second].entries.push_back(&entry);
  }
  std::ranges::sort(positions, {}, &Position::symbol);
  return positions;
}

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
    while (oldest_ < lots_.size() && lots_[oldest_].shares * shares < 0) {
      Lot& lot = lots_[oldest_];
      const bool is_exact = is_same(lot.shares, -shares);
      const bool takes_lot = is_exact || std::abs(shares) > std::abs(lot.shares);
      const double taken = takes_lot ? lot.shares : -shares;
      outcome.closed += std::abs(taken);
      outcome.realised += taken * (price - lot.price);
      shares = is_exact ? 0 : shares + taken;
      lot.shares -= taken;
      if (takes_lot) ++oldest_;
    }
    if (shares != 0) lots_.push_back({shares, price});
    if (shares_ == 0) oldest_ = lots_.size();
    return outcome;
  }

 private:
  struct Lot {
    double shares;
    double price;
  };

  // Rounding must not leave a sliver of a lot.
  static bool is_same(double a, double b) { return !exceeds(a, b) && !exceeds(b, a); }

  PooledVector<Lot> lots_;
  size_t oldest_ = 0;  // the lots before it have been closed
  double shares_ = 0;
};

// Lines a stock's prices up with the days of the books, which must include all of its own from
// their start. It copies nothing, since most stocks lack only a few of those days.
class Alignment {
 public:
  Alignment(const Days& books, const Days& prices)
      : priced_(books.mark(prices)),
        unpriced_(priced_),
        earlier_(prices.count_before(books.first())) {
    for (uint64_t& word : unpriced_) word = ~word;
  }

  // The index of the first price after the books' first `days` days.
  size_t price_after(size_t days) const { return earlier_ + count_bits_before(priced_, days); }

  // Cuts the books' days [begin, end) into stretches. It calls priced(day, count, price) for those
  // that have prices, and unpriced(day, count, price) with the last price before any others.
  template <class Priced, class Unpriced>
  void for_each_stretch(size_t begin, size_t end, Priced priced, Unpriced unpriced) const {
    for (size_t day = begin, price = price_after(begin), count = 0; day < end; day += count) {
      const bool has_price = test_bit(priced_, day);
      const std::span others(has_price ? unpriced_ : priced_);
      count = std::min(end, next_bit(others.first(words_for(end)), day)) - day;
      has_price ? priced(day, count, std::exchange(price, price + count))
                : unpriced(day, count, price - 1);
    }
  }

 private:
  Bits priced_;
  Bits unpriced_;
  size_t earlier_;  // how many prices come before the books' first day
};

class Bookkeeper {
 public:
  Bookkeeper(Books& books, const Currencies& currencies, const Market& market, Books::Detail detail)
      : books_(books), currencies_(currencies), market_(market), detail_(detail) {}

  void keep(std::span<const Entry> entries) {
    std::vector<Day> lines;
    for (const Entry& entry : entries) {
      if (!is_holding(entry)) lines.push_back(*entry.day);
    }
    ledger_days_ = Days::of(lines);
    std::vector<Position> positions = positions_in(entries);
    open_books(positions);
    if (books_.days.empty()) return;
    for (const Entry& entry : entries) {
      if (!is_holding(entry)) add_cash(entry);
    }
    for (const Position& position : positions) add_stock(position);
  }

 private:
  // An entry of shares, in today's shares and the portfolio's currency.
  struct Fill {
    size_t day;
    double shares;
    double price;
    bool is_trade;
  };

  // The shares that are held at the closes of the books' days [begin, end).
  struct Leg {
    size_t begin;
    size_t end;
    double shares;
  };

  const Conversion& conversion_for(const std::string& symbol, std::string from = {}) {
    if (from.empty()) from = market_.currency_of(symbol);
    if (from.empty()) from = currencies_.own;
    return conversions_.try_emplace(from, market_, from, currencies_.shown).first->second;
  }

  Days days_of(Stock& stock) {
    const auto close =
        stock.read("close", {.range = {}, .wants_values = false}, {Shares::kAsStored});
    return close ? conversion_for(stock.symbol()).days_with_rates(close->series.days) : Days();
  }

  void open_books(std::span<Position> positions) {
    Days days = ledger_days_;
    Day earliest = days.empty() ? kLastDay + 1 : days.first();
    Day all_priced = kFirstDay;
    for (Position& position : positions) {
      Stock stock(market_, position.symbol);
      position.days = days_of(stock);
      days = days | position.days;
      for (const Entry* entry : position.entries) {
        earliest = std::min(earliest, counts_from(*entry, position.days));
        if (!entry->day) all_priced = std::max(all_priced, counts_from(*entry, position.days));
      }
    }
    books_.days = days.between({std::max(earliest, all_priced), kLastDay});
    for (Values* column :
         {&books_.longs, &books_.shorts, &books_.gains, &books_.losses, &books_.shares,
          &books_.paid, &books_.brought, &books_.realised, &books_.basis, &books_.income,
          &books_.fees, &books_.deposits, &books_.withdrawals, &books_.opened, &books_.closed})
      *column = Values(books_.days.size(), 0);
  }

  size_t index_of(Day day) const { return books_.days.count_before(day); }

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

  PooledVector<Fill> fills_of(Stock& stock, const Position& position, const Days& closes) {
    const auto is_dated = [](const Entry* entry) { return entry->day.has_value(); };
    const Splits splits =
        std::ranges::any_of(position.entries, is_dated) ? stock.splits() : Splits();
    PooledVector<Fill> fills;
    for (const Entry* entry : position.entries) {
      const size_t day = index_of(counts_from(*entry, closes));
      if (day == books_.days.size()) continue;
      const double growth = entry->day ? split_factor_since(splits, *entry->day) : 1;
      const double rate = rate_for(*entry, is_holding(*entry) ? books_.days.at(day) : *entry->day);
      const double price = entry->price * rate / growth;
      if (!is_holding(*entry) && !std::isfinite(price)) {
        throw Error(sqlstate::kOutOfRange, "the price of a trade in {} is too large",
                    entry->symbol);
      }
      fills.push_back({day, entry->shares * growth, price, !is_holding(*entry)});
    }
    if (!std::ranges::is_sorted(fills, {}, &Fill::day))
      std::ranges::stable_sort(fills, {}, &Fill::day);
    return fills;
  }

  // A stock counts at its last close, or at the price of a trade since then.
  Series prices_of(const Series& close, std::span<const Fill> fills) const {
    std::vector<Point> traded;
    for (const Fill& fill : fills) {
      const Day day = books_.days.at(fill.day);
      if (!fill.is_trade || close.days.contains(day)) continue;
      if (!traded.empty() && traded.back().day == day) traded.pop_back();
      traded.push_back({day, fill.price});
    }
    return traded.empty() ? close : fill_gaps(close, series_of(std::move(traded)));
  }

  // What each share gains on each day of `prices` but the first. Holdings earn the market's
  // dividends, but a ledger records its own, so those stop counting with its first line.
  Values gains_of(Stock& stock, const Series& close, const Series& prices) {
    const Series before = shift(prices, -1);
    Series gains = calculate(Arithmetic::kSubtract, &prices, &before);
    const DayRange held{books_.days.first() + 1,
                        ledger_days_.empty() ? kLastDay : ledger_days_.first() - 1};
    if (const Series last = shift(close, -1).between(held); !last.days.empty()) {
      const Series invested{last.days, calculate(Unary::kAbs, last.values).values};
      const Series returns = conversion_for(stock.symbol()).returns(stock.whole("ret"), close.days);
      gains = fill_gaps(calculate(Arithmetic::kMultiply, &invested, &returns), gains);
    }
    return gains.spread_over(before.days);
  }

  // Enters the fills, and gives what they leave held.
  PooledVector<Leg> add_fills(std::span<const Fill> fills) {
    PooledVector<Leg> legs;
    OpenLots lots;
    for (size_t i = 0; i < fills.size(); ++i) {
      check_interrupt();
      add_fill(fills[i], lots);
      const size_t end = i + 1 < fills.size() ? fills[i + 1].day : books_.days.size();
      if (lots.shares() != 0 && fills[i].day < end)
        legs.push_back({fills[i].day, end, lots.shares()});
    }
    return legs;
  }

  void add_fill(const Fill& fill, OpenLots& lots) {
    const auto [closed, realised] = lots.trade(fill.shares, fill.price);
    books_.shares[fill.day] += fill.shares;
    books_.paid[fill.day] += fill.shares * fill.price;
    books_.realised[fill.day] += realised;
    books_.basis[fill.day] += fill.shares * fill.price + realised;
    if (!fill.is_trade) return void(books_.brought[fill.day] += fill.shares * fill.price);
    books_.closed[fill.day] += closed * std::abs(fill.price);
    books_.opened[fill.day] += (std::abs(fill.shares) - closed) * std::abs(fill.price);
  }

  void add_holdings(std::span<const Leg> legs, const Alignment& days, const Values& prices) {
    for (const Leg& leg : legs) {
      double* totals = (leg.shares < 0 ? books_.shorts : books_.longs).data();
      days.for_each_stretch(
          leg.begin, leg.end,
          [&](size_t day, size_t count, size_t price) {
            add_scaled(prices.span().subspan(price, count), leg.shares, totals + day);
          },
          [&](size_t day, size_t count, size_t price) {
            const double worth = leg.shares * prices[price];
            for (double& total : std::span(totals + day, count)) total += worth;
          });
    }
  }

  // Shares gain on the day after each close at which they were held.
  void add_gains(std::span<const Leg> legs, const Alignment& days, const Values& gains) {
    const Values rises = calculate(Arithmetic::kGreatest, gains, 0.0, gains.size()).values;
    const Values falls = calculate(Arithmetic::kLeast, gains, 0.0, gains.size()).values;
    for (const Leg& leg : legs) {
      const std::span good = (leg.shares < 0 ? falls : rises).span();
      const std::span bad = (leg.shares < 0 ? rises : falls).span();
      days.for_each_stretch(
          leg.begin + 1, std::min(leg.end + 1, books_.days.size()),
          [&](size_t day, size_t count, size_t price) {
            add_scaled(good.subspan(price - 1, count), leg.shares, &books_.gains[day]);
            add_scaled(bad.subspan(price - 1, count), leg.shares, &books_.losses[day]);
          },
          [](size_t /*day*/, size_t /*count*/, size_t /*price*/) {});
    }
  }

  void add_stock(const Position& position) {
    Stock stock(market_, position.symbol);
    if (detail_ == Books::Detail::kEntries)
      return void(add_fills(fills_of(stock, position, position.days)));
    // A view that is read twice may give other days the second time.
    const Series close =
        conversion_for(stock.symbol()).amounts(stock.whole("close")).only_on(position.days);
    const PooledVector<Fill> fills = fills_of(stock, position, close.days);
    if (fills.empty()) return;
    const PooledVector<Leg> legs = add_fills(fills);
    const Series prices = prices_of(close, fills);
    const Alignment days(books_.days, prices.days);
    add_holdings(legs, days, prices.values);
    if (detail_ != Books::Detail::kGains) return;
    add_gains(legs, days, gains_of(stock, close, prices));
    for (const Fill& fill : fills) {
      const double last_price = prices.values[days.price_after(fill.day + 1) - 1];
      if (fill.is_trade) add_gain(fill.day, fill.shares * (last_price - fill.price));
    }
  }

  Books& books_;
  const Currencies& currencies_;
  const Market& market_;
  Books::Detail detail_;
  Days ledger_days_;
  std::map<std::string, Conversion> conversions_;  // by the currency that they are from
};

}  // namespace

Books::Books(std::span<const Entry> entries, const Currencies& currencies, const Market& market,
             Detail detail) {
  Bookkeeper(*this, currencies, market, detail).keep(entries);
}

}  // namespace mimsy
