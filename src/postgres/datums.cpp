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

Datum text_datum(std::string_view text) {
  if (text.size() > MaxAllocSize - VARHDRSZ) throw Error(sqlstate::kLimit, "value is over 1 GB");
  return call([&] {
    return PointerGetDatum(cstring_to_text_with_len(text.data(), static_cast<int>(text.size())));
  });
}

}  // namespace mimsy::postgres
