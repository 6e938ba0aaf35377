// The functions that read the sources and the lists: series, symbols, groups and portfolios.
#include <map>

#include "mimsy/catalog/filings.h"
#include "mimsy/catalog/portfolios.h"
#include "mimsy/currency.h"
#include "mimsy/executor/statement.h"
#include "mimsy/pg/datums.h"
#include "mimsy/pg/privileges.h"
#include "mimsy/pg/set_returning.h"
#include "mimsy/text.h"

namespace mimsy::postgres {
namespace {

Generator list_symbols(FunctionCallInfo fcinfo) {
  return each_text(database_of(fcinfo)->market().symbols());
}
Generator list_stocks_and_funds(FunctionCallInfo fcinfo) {
  return each_text(database_of(fcinfo)->stocks_and_funds());
}

// A table of actions counts only if the user could read it with SQL, since it may have symbols that
// row security hides in the prices.
Generator list_symbols_without_prices(FunctionCallInfo fcinfo) {
  const std::shared_ptr<const Database> database = database_of(fcinfo);
  std::vector<std::string> symbols =
      CatalogFilings(showing_lists(datasets_in(datasets_setting()))).symbols();
  for (const DatasetTables& dataset : database->market().datasets()) {
    for (const ActionSource& actions : dataset.actions_at_home()) {
      const SourceShape& shape = actions.source->shape();
      if (may_read(shape.table, shape.symbol) && !may_hide_rows(shape.table))
        symbols = joined(std::move(symbols), actions.source->symbols());
    }
  }
  std::set<std::string> seen;
  for (const std::string& symbol : database->market().symbols()) seen.insert(lower(symbol));
  std::vector<std::string> others;
  for (const std::string& symbol : sorted_unique(std::move(symbols))) {
    if (seen.insert(lower(symbol)).second) others.push_back(symbol);
  }
  return each_text(std::move(others));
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
  for (const std::string& name : database->market().filed_properties()) {
    kinds.emplace(name, "filed");
    if (name.ends_with(kAnnualSuffix))
      kinds.emplace(name.substr(0, name.size() - kAnnualSuffix.size()), "filed");
  }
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
                    std::string property, Focus focus, const View& view) {
  std::optional<PartialSeries> found =
      Stock(database->market(), symbol).read(property, focus, view);
  if (!found) {
    property = language::require_property(*database, property);
    symbol = language::require_symbol(*database, symbol);
    found = Stock(database->market(), symbol).read(property, focus, view);
  }
  return partial_value(std::move(found).value_or(PartialSeries{}), [=] {
    // A function that was given the partial value may have taken a snapshot of its own.
    const UsingSnapshot snapshot(database->snapshot());
    return read_named(database, symbol, property, {}, view);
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
                                 *text_argument(fcinfo, 1), focus, {shares}));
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

std::string currency_argument(FunctionCallInfo fcinfo, int number) {
  const std::string text = *text_argument(fcinfo, number);
  return text.empty() ? text : require_currency(text);
}

// A portfolio with no holdings given stands for the stored one of its name.
Datum series_of_portfolio(FunctionCallInfo fcinfo, const std::string& function) {
  const std::shared_ptr<const Database> database = database_of(fcinfo);
  const auto field = [&](AttrNumber number) {
    bool is_null = true;
    const Datum value =
        call([&] { return GetAttributeByNum(PG_GETARG_HEAPTUPLEHEADER(0), number, &is_null); });
    return is_null ? std::nullopt : std::optional(value);
  };
  const std::optional<Datum> name = field(1);
  const std::optional<Datum> holdings = field(2);
  const bool is_stored =
      !holdings && name && database->find_object(ObjectKind::kPortfolio, text_view(*name));
  return series_datum(
      make_value(is_stored ? database->series_of({function, std::string(text_view(*name))})
                           : database->series_of(function, holdings ? holdings_in(*holdings)
                                                                    : std::vector<Entry>())));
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
MIMSY_FUNCTION(symbols_without_prices) { return return_each(fcinfo, list_symbols_without_prices); }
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
  const Object& stored = *database->objects().find(ObjectKind::kPortfolio, name);
  const auto [holdings, trades] = arrays_of(stored);
  // Holdings alone cannot stand for a ledger or a currency.
  std::array values{text_datum(name), holdings};
  std::array nulls{false, trades != 0 || !stored.body.empty()};
  TupleDesc row_type = result_row_type(fcinfo);
  return call(
      [&] { return HeapTupleGetDatum(heap_form_tuple(row_type, values.data(), nulls.data())); });
}

MIMSY_FUNCTION(portfolio_series) {
  const std::shared_ptr<const Database> database = database_of(fcinfo);
  const std::optional<std::string> function = find_portfolio_function(*text_argument(fcinfo, 1));
  if (!function) {
    throw Error(sqlstate::kUnknownProperty, R"(unknown portfolio property "{}")",
                abbreviate(*text_argument(fcinfo, 1)))
        .with_hint(fmt::format("They are {}.", fmt::join(portfolio_functions(), ", ")));
  }
  const std::string symbol = *text_argument(fcinfo, 2);
  return series_datum(make_value(database->series_of(
      {*function, language::require_portfolio(*database, *text_argument(fcinfo, 0)),
       currency_argument(fcinfo, 3), !symbol.empty(),
       database->find_symbol(symbol).value_or(symbol)})));
}

MIMSY_FUNCTION(series_as) {
  enum { kSymbol, kProperty, kRaw, kCurrency, kBack, kFirstReported, kCount, kMonths, kFold };
  const std::optional<size_t> fold = position_in(kTrailingFolds, *text_argument(fcinfo, kFold));
  const auto is_wrong = [&](int number) {
    return PG_GETARG_INT32(number) < 0 || PG_GETARG_INT32(number) > 2 * kMostPeriods;
  };
  if (!fold || std::ranges::any_of(std::array{kBack, kCount, kMonths}, is_wrong)) {
    throw Error(sqlstate::kBadArgument, "the numbers must be from 0 to {}, and the fold one of {}",
                2 * kMostPeriods, fmt::join(kTrailingFolds, ", "));
  }
  const View view{PG_GETARG_BOOL(kRaw) ? Shares::kAsStored : Shares::kToday,
                  {PG_GETARG_INT32(kBack), PG_GETARG_BOOL(kFirstReported), PG_GETARG_INT32(kCount),
                   PG_GETARG_INT32(kMonths), static_cast<Periods::Fold>(*fold)},
                  currency_argument(fcinfo, kCurrency)};
  return series_datum(read_named(database_of(fcinfo), *text_argument(fcinfo, kSymbol),
                                 *text_argument(fcinfo, kProperty), {}, view));
}

MIMSY_FUNCTION(value) { return series_of_portfolio(fcinfo, "value"); }
MIMSY_FUNCTION(position) { return series_of_portfolio(fcinfo, "position"); }
MIMSY_FUNCTION(ret) { return series_of_portfolio(fcinfo, "ret"); }
MIMSY_FUNCTION(drawdown) { return series_of_portfolio(fcinfo, "drawdown"); }

}  // namespace mimsy::postgres
