// Functions that return a set, one datum per call.
#pragma once

#include <vector>

#include "mimsy/postgres/boundary.h"

namespace mimsy::postgres {

using Datums = std::vector<NullableDatum>;

// Returns the next of the datums that `make` gives at the start of each set. Datums that point to
// memory must be allocated in the context that is current while `make` runs.
Datum return_each(FunctionCallInfo fcinfo, Datums (*make)(FunctionCallInfo));

// A datum of the function's own row type.
Datum row_datum(TupleDesc row_type, std::initializer_list<Datum> values);
TupleDesc result_row_type(FunctionCallInfo fcinfo);

}  // namespace mimsy::postgres
