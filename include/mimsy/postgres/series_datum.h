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
inline ValuePtr whole_value(Datum datum) { return whole(value_of(datum)); }

}  // namespace mimsy::postgres
