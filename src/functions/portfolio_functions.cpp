// mimsy.portfolio(name), and the functions that turn a portfolio into a series.
#include <cmath>

#include "mimsy/catalog/objects.h"
#include "mimsy/executor/database_of_call.h"
#include "mimsy/market/portfolio.h"
#include "mimsy/memory.h"
#include "mimsy/pg/datums.h"
#include "mimsy/pg/set_returning.h"

using namespace mimsy;
using namespace mimsy::postgres;

namespace {

// Reads a property of each stock, and keeps what it has read while memory is plentiful.
std::function<Series(size_t)> reader_of(std::shared_ptr<const Database> database,
                                        std::vector<std::string> symbols, const char* property) {
  return [database = std::move(database), symbols = std::move(symbols), property,
          kept = std::map<size_t, Series>()](size_t stock) mutable {
    if (const auto found = kept.find(stock); found != kept.end()) return found->second;
    Series series = database->read(symbols[stock], property, {})->series();
    if (!memory_account.is_half_used()) kept.emplace(stock, series);
    return series;
  };
}

Portfolio portfolio_of(FunctionCallInfo fcinfo) {
  const std::shared_ptr<const Database> database = database_of(fcinfo);
  std::map<std::string, size_t> stocks;
  std::vector<std::string> symbols;
  std::map<size_t, Splits> splits;
  std::vector<Holding> holdings;
  for (const auto& [symbol, shares, price, bought] : lots_of_portfolio(PG_GETARG_DATUM(0))) {
    check_for_interrupts();
    const auto [entry, is_new] = stocks.try_emplace(symbol, symbols.size());
    if (is_new) symbols.push_back(symbol);
    const size_t stock = entry->second;
    if (bought && !splits.contains(stock)) {
      splits[stock] = database->sources().splits(language::require_symbol(*database, symbol));
    }
    // A dated lot is in the shares of its day, and the closes are in today's.
    const double growth = bought ? growth_since(splits[stock], *bought) : 1;
    holdings.push_back({stock, shares * growth, price / growth, bought});
  }
  Portfolio portfolio;
  portfolio.holdings = std::move(holdings);
  portfolio.close_of = reader_of(database, symbols, "close");
  portfolio.returns_of = reader_of(database, symbols, "ret");
  return portfolio;
}

}  // namespace

MIMSY_FUNCTION(value) { return series_datum(make_value(portfolio_value(portfolio_of(fcinfo)))); }

MIMSY_FUNCTION(position) {
  return series_datum(make_value(portfolio_position(portfolio_of(fcinfo))));
}

MIMSY_FUNCTION(ret) { return series_datum(make_value(portfolio_returns(portfolio_of(fcinfo)))); }

MIMSY_FUNCTION(drawdown) {
  return series_datum(make_value(portfolio_drawdown(portfolio_of(fcinfo))));
}

MIMSY_FUNCTION(portfolio) {
  const std::shared_ptr<const Database> database = database_of(fcinfo);
  const std::string name = language::require_portfolio(*database, text_view(PG_GETARG_DATUM(0)));
  return row_datum(
      result_row_type(fcinfo),
      {text_datum(name), holdings_of(*database->objects().find(ObjectKind::kPortfolio, name))});
}
