// Turns series into rows. dates() and values() run side by side in a select list, which costs far
// less than forming a tuple for each row.
#include "mimsy/pg/datums.h"
#include "mimsy/pg/set_returning.h"

namespace mimsy::postgres {
namespace {

Datums true_dates(FunctionCallInfo fcinfo) {
  const ValuePtr condition = whole_value(PG_GETARG_DATUM(0));
  const Days& days = condition->condition().holds;
  Datums dates;
  dates.reserve(days.size());
  days.for_each([&](Day day) { dates.push_back({date_datum(day), false}); });
  return dates;
}

Datums values_on_true_dates(FunctionCallInfo fcinfo) {
  const ValuePtr condition = whole_value(PG_GETARG_DATUM(1));
  const Days& days = condition->condition().holds;
  if (days.empty()) return {};
  const Values values = whole_value(PG_GETARG_DATUM(0))->series().spread_over(days);
  Datums result(days.size());
  for (size_t i = 0; i < result.size(); ++i) {
    result[i] = {Float8GetDatum(values[i]), std::isnan(values[i])};
  }
  return result;
}

Datums points(FunctionCallInfo fcinfo) {
  const ValuePtr value = whole_value(PG_GETARG_DATUM(0));
  const Series& series = value->series();
  TupleDesc row_type = result_row_type(fcinfo);
  Datums rows;
  rows.reserve(series.size());
  series.days.for_each([&](Day day) {
    check_for_interrupts();
    const Datum number = Float8GetDatum(series.values[rows.size()]);
    add_row(rows, row_type, {date_datum(day), number});
  });
  return rows;
}

}  // namespace
}  // namespace mimsy::postgres

using namespace mimsy::postgres;

MIMSY_FUNCTION(dates) { return return_each(fcinfo, true_dates); }
MIMSY_FUNCTION(values) { return return_each(fcinfo, values_on_true_dates); }
MIMSY_FUNCTION(unnest) { return return_each(fcinfo, points); }
