// Conversions between PostgreSQL's plain datums and C++ values.
#include "mimsy/postgres/datums.h"

namespace mimsy::postgres {

Day checked_day(Datum date) {
  const Day day = clamped_day(date);
  if (day >= kFirstDay && day <= kLastDay) return day;
  throw Error(sqlstate::kDateOutOfRange, "date {} is outside the years 1 to 9999",
              call([&] { return DatumGetCString(DirectFunctionCall1(date_out, date)); }));
}

std::string_view text_view(Datum datum) {
  auto* value = reinterpret_cast<varlena*>(DatumGetPointer(datum));
  if (VARATT_IS_COMPRESSED(value) || VARATT_IS_EXTERNAL(value)) {
    value = call([&] { return pg_detoast_datum_packed(value); });
  }
  return {VARDATA_ANY(value), VARSIZE_ANY_EXHDR(value)};
}

bool is_number_type(Oid type) {
  const auto is_base = [](Oid base) {
    return base == FLOAT8OID || base == FLOAT4OID || base == INT8OID || base == INT4OID ||
           base == INT2OID || base == NUMERICOID;
  };
  return is_base(type) || is_base(call([&] { return getBaseType(type); }));
}

Period period_of(Datum datum, Oid type) {
  if (type == INT4OID) return DatumGetInt32(datum);
  if (type != INTERVALOID) {
    throw Error(sqlstate::kTypeMismatch, "a period must be an integer or an interval");
  }
  const Interval& interval = *DatumGetIntervalP(datum);
  if (interval.time != 0) {
    throw Error(sqlstate::kBadArgument, "an interval on a series must be whole days");
  }
  return Span{interval.month, interval.day};
}

MemoryContext aggregate_context(FunctionCallInfo fcinfo) {
  MemoryContext context = nullptr;
  if (AggCheckCallContext(fcinfo, &context) != 0) return context;
  throw Error(sqlstate::kUnsupported, "this function can be called only by an aggregate");
}

Datum text_datum(std::string_view text) {
  if (text.size() > MaxAllocSize - VARHDRSZ) throw Error(sqlstate::kLimit, "value is over 1 GB");
  return call([&] {
    return PointerGetDatum(cstring_to_text_with_len(text.data(), static_cast<int>(text.size())));
  });
}

}  // namespace mimsy::postgres
