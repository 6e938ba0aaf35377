// mimsy.series as a datum.
//
// Functions hand each other a pointer to a Value, as a read-only expanded object, so nothing is
// copied within a query. PostgreSQL flattens it when it must keep or send it.
#pragma once

#include "mimsy/postgres/boundary.h"
#include "mimsy/series/value.h"

namespace mimsy::postgres {

Oid series_type();

// Lives as long as the current memory context.
Datum series_datum(ValuePtr value);

// May be an excerpt.
ValuePtr value_of(Datum datum);
// The same, for a datum that is not used again. Its memory is then freed with the result, and not
// with the row that is being made.
ValuePtr take_value(Datum datum);
inline ValuePtr whole_value(Datum datum) { return whole(value_of(datum)); }

}  // namespace mimsy::postgres
