// Conversions between PostgreSQL's datums and lists, and C++ values.
#pragma once

#include <algorithm>
#include <span>
#include <string_view>

#include "mimsy/pg/boundary.h"
#include "mimsy/pg/compat.h"
#include "mimsy/series/period.h"
#include "mimsy/series/value.h"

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

// The current date in the session's time zone.
inline Day today() {
  return clamped_day(call([] { return DateADTGetDatum(GetSQLCurrentDate()); }));
}

// The contents of any varlena, valid as long as the datum and the current memory context are.
std::string_view text_view(Datum datum);

Datum text_datum(std::string_view text);

// A text[], with NULL for an empty string.
Datum text_array_datum(std::span<const std::string> texts);

inline std::span<const std::byte> bytes_view(Datum datum) {
  return std::as_bytes(std::span(text_view(datum)));
}

inline Datum bytes_datum(std::span<const std::byte> bytes) {
  return text_datum({reinterpret_cast<const char*>(bytes.data()), bytes.size()});
}

// Returns `text`, after checking that it is valid in the database's encoding.
inline std::string_view verified(std::string_view text) {
  call([&] { pg_verifymbstr(text.data(), static_cast<int>(text.size()), false); });
  return text;
}

// Whether the type is an integer, a float or a numeric, or a domain over one.
bool is_number_type(Oid type);

// Converts an integer or an interval of whole days. Anything else is an error.
Period period_of(Datum datum, Oid type);

// The memory context in which an aggregate's state must live. Throws outside an aggregate.
MemoryContext aggregate_context(FunctionCallInfo fcinfo);

// Nothing if the argument is null.
inline std::optional<std::string> text_argument(FunctionCallInfo fcinfo, int number) {
  if (PG_ARGISNULL(number)) return {};
  return std::string(text_view(PG_GETARG_DATUM(number)));
}

// A List as a span. The list must hold pointers to T, and not grow while the span is in use.
template <class T>
std::span<T* const> items_of(const List* list) {
  static_assert(sizeof(ListCell) == sizeof(void*));
  if (list == NIL) return {};
  return {reinterpret_cast<T* const*>(list->elements), static_cast<size_t>(list->length)};
}

// mimsy.series as a datum.
//
// Functions hand each other a pointer to a Value, as a read-only expanded object, so nothing is
// copied within a query. PostgreSQL flattens it when it must keep or send it.

Oid series_type();

// The datum keeps the value alive as long as the current memory context lasts.
Datum series_datum(ValuePtr value);

// The result may be a partial series (see series/value.h); whole_value() gives all of it.
ValuePtr value_of(Datum datum);
// Moves the value out of an expanded datum that is not used again. Its memory is then freed with
// the result, and not with the row that is being made.
ValuePtr take_value(Datum datum);
inline ValuePtr whole_value(Datum datum) { return whole(value_of(datum)); }

}  // namespace mimsy::postgres
