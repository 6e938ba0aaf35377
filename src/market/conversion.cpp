// Finds exchange rates among the market's symbols, and converts by them.
#include "mimsy/market/conversion.h"

#include "mimsy/currency.h"
#include "mimsy/market/stock.h"
#include "mimsy/series/period.h"
#include "mimsy/text.h"

namespace mimsy {
namespace {

// The currencies of EURUSD=X, EUR/USD or EURUSD. JPY=X is short for USDJPY=X.
std::optional<std::pair<std::string, std::string>> pair_named(std::string symbol) {
  const bool has_sign = lower(symbol).ends_with("=x");
  if (has_sign) symbol.resize(symbol.size() - 2);
  if (has_sign && symbol.size() == 3) symbol.insert(0, "USD");
  if (symbol.size() == 7 && !is_letter(symbol[3])) symbol.erase(3, 1);
  if (symbol.size() != 6) return {};
  const auto code = has_sign ? currency_code : well_known_currency;
  const std::optional<std::string> base = code(symbol.substr(0, 3));
  const std::optional<std::string> quote = code(symbol.substr(3));
  return base && quote ? std::optional(std::pair(*base, *quote)) : std::nullopt;
}

class RateFinder {
 public:
  explicit RateFinder(const Market& market) : market_(market) {
    for (const std::string& symbol : market.symbols()) {
      const auto pair = pair_named(symbol);
      if (!pair) continue;
      quotes_[pair->first][pair->second].push_back({symbol, false});
      quotes_[pair->second][pair->first].push_back({symbol, true});
    }
  }

  // Through at most `crosses` other currencies. A route with fewer comes first.
  Series find(const std::string& from, const std::string& to, int crosses) {
    Series rates = direct(from, to);
    if (crosses == 0) return rates;
    for (const auto& [other, unused] : quotes_[from]) {
      const Series second = other == to ? Series() : find(other, to, crosses - 1);
      if (second.days.empty()) continue;
      const Series first = direct(from, other);
      rates = fill_gaps(rates, calculate(Arithmetic::kMultiply, &first, &second));
    }
    return rates;
  }

 private:
  struct Quote {
    std::string symbol;
    bool is_inverse;
  };

  Series direct(const std::string& from, const std::string& to) {
    const auto& others = quotes_[from];
    const auto found = others.find(to);
    if (found == others.end()) return {};
    Series rates;
    for (const auto& [symbol, is_inverse] : found->second) {
      Series close = Stock(market_, symbol).whole("close");
      close = close.only_on(
          close.days.pick(mark_where(Comparison::kGreater, close.values, 0.0, close.size())));
      rates = fill_gaps(rates, is_inverse ? calculate(Arithmetic::kDivide, 1.0, &close) : close);
    }
    if (rates.days.empty()) return {};
    const Days days =
        Days::all_in({rates.days.first(), std::min(rates.days.last() + kDaysOfRate, kLastDay)});
    return last_known(rates, days, Span{0, kDaysOfRate});
  }

  const Market& market_;
  std::map<std::string, std::map<std::string, std::vector<Quote>>> quotes_;
};

constexpr const char* kLoadRates = "Load some with --feed rates, or as a symbol such as EURUSD=X.";

}  // namespace

Series exchange_rates(const Market& market, const std::string& from, const std::string& to) {
  RateFinder finder(market);
  const Series rates = finder.find(from, to, 1);
  return rates.days.empty() ? finder.find(from, to, 2) : rates;
}

Conversion::Conversion(const Market& market, const std::string& from, const std::string& to)
    : from_(from), to_(to) {
  if (from.empty() || to.empty()) return;
  const auto [source, in_source] = quoted_currency(from);
  const auto [target, in_target] = quoted_currency(to);
  scale_ = in_target / in_source;
  if (source == target) return;
  rates_ = &market.rates(source, target);
  if (rates_->days.empty()) {
    throw Error(sqlstate::kUnknownObject, "there are no exchange rates from {} to {}", source,
                target)
        .with_hint(kLoadRates);
  }
}

Conversion Conversion::of_symbol(const Market& market, const std::string& symbol,
                                 const std::string& to) {
  const std::string from = market.currency_of(symbol);
  if (!from.empty()) return {market, from, to};
  throw Error(sqlstate::kUnknownObject,
              "the currency of {} is not known, so it cannot be converted to {}", symbol, to)
      .with_hint("Load its prices with --currency, or give the master a column of that name.");
}

Series Conversion::amounts(const Series& series) const {
  Series converted = rates_ == nullptr ? series : calculate(Arithmetic::kMultiply, &series, rates_);
  return scale_ == 1 ? converted : calculate(Arithmetic::kMultiply, &converted, scale_);
}

Series Conversion::returns(const Series& series, const Days& days) const {
  if (rates_ == nullptr) return series;
  const Days all = days | series.days;
  const Values rates = rates_->spread_over(all);
  Values converted = Values(all.size(), NAN);
  const Values own = series.spread_over(all);
  for (size_t i = 1; i < all.size(); ++i) {
    const double change = (rates[i] - rates[i - 1]) / rates[i - 1];
    converted[i] = own[i] + change + own[i] * change;
  }
  return keep_finite(all, converted);
}

double Conversion::rate_on(Day day) const {
  if (rates_ == nullptr) return scale_;
  if (rates_->days.contains(day)) return scale_ * rates_->values[rates_->days.count_before(day)];
  throw Error(sqlstate::kUnknownObject,
              "there is no exchange rate from {} to {} in the week up to {}", from_, to_,
              format_day(day))
      .with_hint(kLoadRates);
}

}  // namespace mimsy
