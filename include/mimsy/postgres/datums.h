// Conversions between PostgreSQL's plain datums and C++ values.
#pragma once

#include <algorithm>
#include <string_view>

#include "mimsy/postgres/boundary.h"
#include "mimsy/series/period.h"

namespace mimsy::postgres {

inline constexpr Day kPostgresEpoch = 730119;  // 2000-01-01

inline Datum date_datum(Day day) { return DateADTGetDatum(day - kPostgresEpoch); }

// A date outside the calendar becomes the day just outside it.
inline Day clamped_day(Datum date) {
  return static_cast<Day>(std::clamp<int64_t>(int64_t{DatumGetDateADT(date)} + kPostgresEpoch,
                                              kFirstDay - 1, kLastDay + 1));
}

// A date outside the calendar is an error.
Day checked_day(Datum date);

// In the session's time zone.
inline Day today() {
  return clamped_day(call([] { return DateADTGetDatum(GetSQLCurrentDate()); }));
}

// The contents of any varlena, valid as long as the datum and the current memory context are.
std::string_view text_view(Datum datum);

Datum text_datum(std::string_view text);

inline std::span<const std::byte> bytes_view(Datum datum) {
  return std::as_bytes(std::span(text_view(datum)));
}

inline Datum bytes_datum(std::span<const std::byte> bytes) {
  return text_datum({reinterpret_cast<const char*>(bytes.data()), bytes.size()});
}

// Bytes that are not text in the database's encoding are an error.
inline std::string_view verified(std::string_view text) {
  call([&] { pg_verifymbstr(text.data(), static_cast<int>(text.size()), false); });
  return text;
}

// An integer, a float or a numeric, or a domain over one.
bool is_number_type(Oid type);

// An integer or an interval.
Period period_of(Datum datum, Oid type);

// Where an aggregate's state must live.
MemoryContext aggregate_context(FunctionCallInfo fcinfo);

// Nothing if the argument is null.
inline std::optional<std::string> text_argument(FunctionCallInfo fcinfo, int number) {
  if (PG_ARGISNULL(number)) return {};
  return std::string(text_view(PG_GETARG_DATUM(number)));
}

}  // namespace mimsy::postgres
