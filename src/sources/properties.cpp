// Reads a property of a symbol, stored or derived.
#include "mimsy/sources/properties.h"

#include "mimsy/pg/spill.h"
#include "mimsy/series/operands.h"
#include "mimsy/series/points.h"

namespace mimsy::postgres {
namespace {

char* market_setting = nullptr;

bool is_derived(std::string_view property) {
  return std::ranges::any_of(derived_properties(), std::bind_front(same_word, property));
}

}  // namespace

std::string_view market_symbol() { return market_setting; }

void define_market_setting() {
  DefineCustomStringVariable("mimsy.market", "The symbol against which beta is derived.", nullptr,
                             &market_setting, "sp500", PGC_USERSET, 0, nullptr, nullptr, nullptr);
}

std::span<const std::string> derived_properties() {
  static const std::vector<std::string> names{"ret",     "cap",      "stdev", "beta",
                                              "betaret", "dividend", "split"};
  return names;
}

std::vector<std::string_view> inputs_of(std::string_view property) {
  if (!is_derived(property)) return {property};
  if (same_word(property, "cap")) return {property, "shares", "close"};
  return {property, "ret", "adj_close", "close"};
}

std::optional<fastarray::ColumnExcerpt> Properties::read(std::string_view symbol,
                                                         std::string_view property,
                                                         fastarray::Focus focus,
                                                         Shares shares) const {
  const auto derived =
      std::ranges::find_if(derived_properties(), std::bind_front(same_word, property));
  if (derived == derived_properties().end()) return sources_.read(symbol, property, focus, shares);
  // Whether the stored column wins must not depend on the dates asked for.
  std::optional<fastarray::ColumnExcerpt> stored =
      sources_.read_with_prices(symbol, property, shares);
  if (stored && stored->series.size() != 0) {
    // Rows from another file may have come with just a close.
    const Days days = *derived == "ret" ? sources_.days_of(symbol) : Days();
    if (!(days.slice(1, days.size()) - stored->series.days).empty()) {
      stored->series = fill_gaps(stored->series, returns(symbol));
    }
    return stored;
  }
  Series series = derive(symbol, *derived, shares);
  if (series.size() == 0) return stored;
  return fastarray::ColumnExcerpt{std::move(series), {}};
}

Series Properties::whole(std::string_view symbol, std::string_view property) const {
  check_for_interrupts();
  std::optional<fastarray::ColumnExcerpt> found =
      is_derived(property) ? read(symbol, property, {}, Shares::kToday)
                           : sources_.read_with_prices(symbol, property, Shares::kToday);
  return found ? std::move(found->series) : Series();
}

Series Properties::returns(std::string_view symbol) const {
  Restatement* known = sources_.restatement(symbol);
  const Series dividends = known == nullptr ? Series() : known->dividends_apart();
  const Series adjusted = whole(symbol, "adj_close");
  // Most often the adjusted close has all there is to know, and the close need not be read.
  if (dividends.days.empty() && !adjusted.days.empty()) {
    Series returns = daily_returns({}, adjusted, {});
    if (returns.size() + 1 == sources_.days_of(symbol).size()) return returns;
  }
  return daily_returns(whole(symbol, "close"), adjusted, dividends);
}

// Only within the days of the closes, which are all that a policy may let the user see.
Series Properties::actions(std::string_view symbol, std::string_view property,
                           Shares shares) const {
  const Days days = whole(symbol, "close").days;
  if (days.empty()) return {};
  if (property == "dividend")
    return sources_.dividends(symbol, shares).between({days.first(), days.last()});
  std::vector<Point> ratios;
  for (const auto& [day, ratio] : sources_.splits(symbol)) ratios.push_back({day, ratio});
  return series_of(std::move(ratios)).between({days.first(), days.last()});
}

Series Properties::derive(std::string_view symbol, std::string_view property, Shares shares) const {
  if (property == "cap") {
    if (!sources_.find_column("shares") && !sources_.find_column("cap")) {
      catalog_.explain_absence(false);
      throw Error(sqlstate::kUnknownProperty, R"(property "cap" needs a stored "shares" or "cap")");
    }
    const Series issued = whole(symbol, "shares");
    const Series close = whole(symbol, "close");
    return calculate(Arithmetic::kMultiply, &issued, &close);
  }
  if (property == "ret") return returns(symbol);
  if (property == "dividend" || property == "split") return actions(symbol, property, shares);
  const Series returns = whole(symbol, "ret");
  if (returns.size() == 0) return {};
  if (property == "stdev") return yearly_deviation(returns);
  if (property == "beta") return yearly_beta(returns, market());
  const Series peers = beta_deciles().mean_for(symbol);
  return calculate(Arithmetic::kSubtract, &returns, &peers);
}

bool Properties::needs_only(const Source& source, std::string_view property) const {
  const auto has = [&](std::string_view name) { return source.shape().find(name).has_value(); };
  const std::vector<std::string_view> inputs = inputs_of(property);
  if (inputs.size() == 1) return has(property);
  return same_word(property, "cap") ? has("cap") || has("shares") : !same_word(property, "betaret");
}

const MarketReturns& Properties::market() const {
  return market_ ? *market_ : market_.emplace(market_returns());
}

Series Properties::market_returns() const {
  const std::optional<std::string> symbol = catalog_.find_symbol(market_symbol());
  if (!symbol && !sources_.find_column("beta")) {
    throw Error(sqlstate::kUnknownObject, "beta needs the market, but there is no symbol \"{}\"",
                market_symbol())
        .with_hint("Load it, or name another with SET mimsy.market.");
  }
  return symbol ? whole(*symbol, "ret") : Series();
}

const DecileMeans& Properties::beta_deciles() const {
  if (beta_deciles_) return *beta_deciles_;
  const std::vector<std::string> stocks = sources_.stocks();
  return beta_deciles_.emplace(
      stocks, [&](std::string_view stock) { return whole(stock, "beta"); },
      [&](std::string_view stock) { return whole(stock, "ret"); }, SectionMemory{make_spill});
}

}  // namespace mimsy::postgres
