// mimsy.portfolio(name), and the functions that turn a portfolio into a series.
#include <cmath>

#include "mimsy/postgres/database.h"
#include "mimsy/postgres/datums.h"
#include "mimsy/postgres/series_datum.h"
#include "mimsy/postgres/set_returning.h"
#include "mimsy/series/portfolio.h"

using namespace mimsy;
using namespace mimsy::postgres;

namespace {

enum HoldingField : AttrNumber { kSymbol = 1, kShares, kPrice, kDate };
constexpr AttrNumber kHoldingsField = 2;

std::optional<Datum> field(Datum row, AttrNumber number) {
  bool null = true;
  const Datum value =
      call([&] { return GetAttributeByNum(DatumGetHeapTupleHeader(row), number, &null); });
  return null ? std::nullopt : std::optional(value);
}

Holding read_holding(const Database& database, Datum row, bool with_returns) {
  const std::optional<Datum> symbol = field(row, kSymbol);
  const std::optional<Datum> shares = field(row, kShares);
  if (!symbol || !shares) {
    throw Error(sqlstate::kNullValue, "a holding needs a symbol and a number of shares");
  }
  const std::optional<Datum> price = field(row, kPrice);
  const std::optional<Datum> date = field(row, kDate);
  Holding holding{database.read(text_view(*symbol), "close", {})->series(),
                  DatumGetFloat8(*shares),
                  price ? DatumGetFloat8(*price) : NAN,
                  {},
                  with_returns ? database.read(text_view(*symbol), "ret", {})->series() : Series()};
  if (!date) return holding;
  // It is in the shares of its day, and the closes are in today's.
  holding.bought = checked_day(*date);
  const std::string stored = language::require_symbol(database, text_view(*symbol));
  const double growth = growth_since(database.sources().splits(stored), *holding.bought);
  holding.shares *= growth;
  holding.price /= growth;
  return holding;
}

std::vector<Holding> read_holdings(Datum portfolio, bool with_returns = false) {
  const std::optional<Datum> list = field(portfolio, kHoldingsField);
  if (!list) return {};
  Datum* rows = nullptr;
  int count = 0;
  call([&] {
    ArrayType* array = DatumGetArrayTypeP(*list);
    deconstruct_array(array, ARR_ELEMTYPE(array), -1, false, TYPALIGN_DOUBLE, &rows, nullptr,
                      &count);
  });
  const std::shared_ptr<const Database> database = Database::current();
  std::vector<Holding> holdings;
  holdings.reserve(count);
  for (const Datum row : std::span(rows, count)) {
    holdings.push_back(read_holding(*database, row, with_returns));
  }
  return holdings;
}

}  // namespace

MIMSY_FUNCTION(value) {
  return series_datum(make_value(portfolio_value(read_holdings(PG_GETARG_DATUM(0)))));
}
MIMSY_FUNCTION(position) {
  return series_datum(make_value(portfolio_position(read_holdings(PG_GETARG_DATUM(0)))));
}

MIMSY_FUNCTION(ret) {
  return series_datum(make_value(portfolio_returns(read_holdings(PG_GETARG_DATUM(0), true))));
}

MIMSY_FUNCTION(drawdown) {
  return series_datum(make_value(portfolio_drawdown(read_holdings(PG_GETARG_DATUM(0), true))));
}

MIMSY_FUNCTION(portfolio) {
  const std::string name =
      language::require_portfolio(*Database::current(), text_view(PG_GETARG_DATUM(0)));
  return row_datum(result_row_type(fcinfo), {text_datum(name), holdings_of(name)});
}
