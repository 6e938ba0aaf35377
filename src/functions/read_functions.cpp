// The functions that read the sources and the lists: series, symbols, groups and portfolios.
#include <map>

#include "mimsy/executor/statement.h"
#include "mimsy/pg/datums.h"
#include "mimsy/pg/set_returning.h"

namespace mimsy::postgres {
namespace {

Generator list_symbols(FunctionCallInfo fcinfo) {
  return each_text(database_of(fcinfo)->market().symbols());
}
Generator list_stocks_and_funds(FunctionCallInfo fcinfo) {
  return each_text(database_of(fcinfo)->stocks_and_funds());
}

Generator list_members(FunctionCallInfo fcinfo) {
  std::vector<std::string> symbols;
  const std::shared_ptr<const Database> database = database_of(fcinfo);
  for (const auto& [symbol, stays] : database->group(text_view(PG_GETARG_DATUM(0))))
    symbols.push_back(symbol);
  return each_text(std::move(symbols));
}

Datums list_properties(FunctionCallInfo fcinfo) {
  const std::shared_ptr<const Database> database = database_of(fcinfo);
  std::map<std::string, std::string_view> kinds;
  for (const std::string& name : database->market().columns()) kinds.emplace(name, "stored");
  for (const std::string& name : database->objects().saved_names(kSavedProperty))
    kinds.emplace(name, "saved");
  for (const std::string& name : derived_properties()) kinds.emplace(name, "derived");

  TupleDesc row_type = result_row_type(fcinfo);
  Datums rows;
  for (const auto& [name, kind] : kinds)
    add_row(rows, row_type, {text_datum(name), text_datum(kind)});
  return rows;
}

// The names may be in any case, and an unknown one is an error.
ValuePtr read_named(const std::shared_ptr<const Database>& database, std::string symbol,
                    std::string property, Focus focus, Shares shares) {
  std::optional<PartialSeries> found =
      Stock(database->market(), symbol).read(property, focus, shares);
  if (!found) {
    property = language::require_property(*database, property);
    symbol = language::require_symbol(*database, symbol);
    found = Stock(database->market(), symbol).read(property, focus, shares);
  }
  return partial_value(std::move(found).value_or(PartialSeries{}), [=] {
    // A function that was given the partial value may have taken a snapshot of its own.
    const UsingSnapshot snapshot(database->snapshot());
    return read_named(database, symbol, property, {}, shares);
  });
}

Datum read_property(FunctionCallInfo fcinfo, Shares shares) {
  Focus focus;
  // A partial value could not be made whole once the call had ended.
  if (PG_NARGS() > 2 && is_in_statement(fcinfo)) {
    focus = {{clamped_day(PG_GETARG_DATUM(2)), clamped_day(PG_GETARG_DATUM(3))},
             static_cast<size_t>(std::max(PG_GETARG_INT32(4), 0)),
             false};
  }
  return series_datum(read_named(database_of(fcinfo), *text_argument(fcinfo, 0),
                                 *text_argument(fcinfo, 1), focus, shares));
}

// The entry of the stock that the first argument names, if it has one.
template <class Entry>
const Entry* entry_of_stock(const std::map<std::string, Entry, std::less<>>& entries,
                            const Database& database, FunctionCallInfo fcinfo) {
  const std::string_view symbol = text_view(PG_GETARG_DATUM(0));
  auto found = entries.find(symbol);
  if (found == entries.end()) found = entries.find(language::require_symbol(database, symbol));
  return found == entries.end() ? nullptr : &found->second;
}

Datum series_of_portfolio(FunctionCallInfo fcinfo, std::string_view function) {
  return series_datum(
      make_value(database_of(fcinfo)->series_of(function, lots_of_portfolio(PG_GETARG_DATUM(0)))));
}

}  // namespace

MIMSY_FUNCTION(read) { return read_property(fcinfo, Shares::kToday); }
MIMSY_FUNCTION(raw) { return read_property(fcinfo, Shares::kAsStored); }

MIMSY_FUNCTION(days) {
  const Days days = Stock(database_of(fcinfo)->market(), text_view(PG_GETARG_DATUM(0))).days();
  if (days.empty()) PG_RETURN_NULL();
  return row_datum(result_row_type(fcinfo),
                   {date_datum(days.first()), date_datum(days.last()), Int32GetDatum(days.size())});
}

MIMSY_FUNCTION(stocks) { return return_each(fcinfo, list_symbols); }
MIMSY_FUNCTION(stocks_and_funds) { return return_each(fcinfo, list_stocks_and_funds); }
MIMSY_FUNCTION(members) { return return_each(fcinfo, list_members); }
MIMSY_FUNCTION(property_names) { return return_each(fcinfo, list_properties); }

MIMSY_FUNCTION(membership) {
  const std::shared_ptr<const Database> database = database_of(fcinfo);
  const Series* stays =
      entry_of_stock(database->group(text_view(PG_GETARG_DATUM(1))), *database, fcinfo);
  return series_datum(make_value(stays == nullptr ? Series() : *stays));
}

MIMSY_FUNCTION(label) {
  const std::shared_ptr<const Database> database = database_of(fcinfo);
  const std::string* label =
      entry_of_stock(database->labels_in(text_view(PG_GETARG_DATUM(1))), *database, fcinfo);
  if (label == nullptr) PG_RETURN_NULL();
  return text_datum(*label);
}

MIMSY_FUNCTION(portfolio) {
  const std::shared_ptr<const Database> database = database_of(fcinfo);
  const std::string name = language::require_portfolio(*database, text_view(PG_GETARG_DATUM(0)));
  return row_datum(
      result_row_type(fcinfo),
      {text_datum(name), holdings_of(*database->objects().find(ObjectKind::kPortfolio, name))});
}

MIMSY_FUNCTION(value) { return series_of_portfolio(fcinfo, "value"); }
MIMSY_FUNCTION(position) { return series_of_portfolio(fcinfo, "position"); }
MIMSY_FUNCTION(ret) { return series_of_portfolio(fcinfo, "ret"); }
MIMSY_FUNCTION(drawdown) { return series_of_portfolio(fcinfo, "drawdown"); }

}  // namespace mimsy::postgres
