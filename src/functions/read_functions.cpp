// The functions that read the sources: mimsy.series(symbol, property), and the lists of names.
#include "mimsy/executor/database_of_call.h"
#include "mimsy/executor/share.h"
#include "mimsy/pg/datums.h"

using namespace mimsy;
using namespace mimsy::postgres;

namespace {

Generator list_stocks(FunctionCallInfo fcinfo) {
  return stocks_in_turn(database_of(fcinfo)->sources().stocks());
}

Generator list_stocks_and_funds(FunctionCallInfo fcinfo) {
  return stocks_in_turn(database_of(fcinfo)->stocks());
}

Datums list_properties(FunctionCallInfo fcinfo) {
  const std::shared_ptr<const Database> database = database_of(fcinfo);
  std::map<std::string, std::string_view> kinds;
  for (const std::string& name : database->sources().columns()) kinds.emplace(name, "stored");
  for (const std::string& name : database->objects().saved_names(kSavedProperty)) {
    kinds.emplace(name, "saved");
  }
  for (const std::string& name : derived_properties()) kinds.emplace(name, "derived");
  TupleDesc row_type = result_row_type(fcinfo);
  Datums rows;
  for (const auto& [name, kind] : kinds) {
    add_row(rows, row_type, {text_datum(name), text_datum(kind)});
  }
  return rows;
}

Datum read_series(FunctionCallInfo fcinfo, Shares shares) {
  fastarray::Focus focus;
  // An excerpt could not be made whole once the call had ended.
  if (PG_NARGS() > 2 && is_in_statement(fcinfo)) {
    focus = {{clamped_day(PG_GETARG_DATUM(2)), clamped_day(PG_GETARG_DATUM(3))},
             static_cast<size_t>(std::max(PG_GETARG_INT32(4), 0)),
             false};
  }
  return series_datum(database_of(fcinfo)->read(text_view(PG_GETARG_DATUM(0)),
                                                text_view(PG_GETARG_DATUM(1)), focus, shares));
}

}  // namespace

MIMSY_FUNCTION(read) { return read_series(fcinfo, Shares::kToday); }
MIMSY_FUNCTION(raw) { return read_series(fcinfo, Shares::kAsStored); }

MIMSY_FUNCTION(days) {
  const Days days = database_of(fcinfo)->sources().days_of(text_view(PG_GETARG_DATUM(0)));
  if (days.empty()) PG_RETURN_NULL();
  return row_datum(result_row_type(fcinfo),
                   {date_datum(days.first()), date_datum(days.last()), Int32GetDatum(days.size())});
}

MIMSY_FUNCTION(stocks) { return return_each(fcinfo, list_stocks); }
MIMSY_FUNCTION(stocks_and_funds) { return return_each(fcinfo, list_stocks_and_funds); }
MIMSY_FUNCTION(property_names) { return return_each(fcinfo, list_properties); }
