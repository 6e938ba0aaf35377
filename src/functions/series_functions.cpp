// A mimsy.series as text, on the wire and as rows.
//
// dates() and values() run side by side in a select list, which costs far less than forming a tuple
// for each row.

#include "mimsy/pg/datums.h"
#include "mimsy/pg/set_returning.h"
#include "mimsy/series/series.h"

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
  series.for_each([&](Day day, double number) {
    check_for_interrupts();
    add_row(rows, row_type, {date_datum(day), Float8GetDatum(number)});
  });
  return rows;
}

}  // namespace

MIMSY_FUNCTION(dates) { return return_each(fcinfo, true_dates); }
MIMSY_FUNCTION(values) { return return_each(fcinfo, values_on_true_dates); }
MIMSY_FUNCTION(unnest) { return return_each(fcinfo, points); }

MIMSY_FUNCTION(series_in) { return series_datum(make_value(parse_series(PG_GETARG_CSTRING(0)))); }

MIMSY_FUNCTION(series_out) {
  const std::string text = format_series(whole_value(PG_GETARG_DATUM(0))->series());
  return call([&] { return CStringGetDatum(pstrdup(text.c_str())); });
}

// The binary form is an int4 count, then a date and a float8 for each day.
MIMSY_FUNCTION(series_recv) {
  auto* message = reinterpret_cast<StringInfo>(PG_GETARG_POINTER(0));
  const size_t count = call([&] { return pq_getmsgint(message, 4); });
  if (count * 12 != static_cast<size_t>(message->len - message->cursor)) {
    throw Error(sqlstate::kBadBinary, "a binary mimsy.series has the wrong length");
  }
  std::vector<Point> points(count);
  call([&] {
    for (Point& point : points) {
      point.day = checked_day(DateADTGetDatum(static_cast<DateADT>(pq_getmsgint(message, 4))));
      point.value = pq_getmsgfloat8(message);
    }
  });
  return series_datum(make_value(series_of(std::move(points))));
}

MIMSY_FUNCTION(series_send) {
  const ValuePtr value = whole_value(PG_GETARG_DATUM(0));
  const Series& series = value->series();
  return call([&] {
    StringInfoData message;
    pq_begintypsend(&message);
    pq_sendint32(&message, series.size());
    series.for_each([&](Day day, double number) {
      pq_sendint32(&message, DatumGetDateADT(date_datum(day)));
      pq_sendfloat8(&message, number);
    });
    return PointerGetDatum(pq_endtypsend(&message));
  });
}

}  // namespace mimsy::postgres
