// Making a mimsy.series from text or from the wire, and writing one out.
#include "mimsy/pg/datums.h"
#include "mimsy/series/points.h"

using namespace mimsy;
using namespace mimsy::postgres;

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
    size_t index = 0;
    series.days.for_each([&](Day day) {
      pq_sendint32(&message, DatumGetDateADT(date_datum(day)));
      pq_sendfloat8(&message, series.values[index++]);
    });
    return PointerGetDatum(pq_endtypsend(&message));
  });
}
