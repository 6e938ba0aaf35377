// Functions that return a set, one datum per call.
#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "mimsy/pg/boundary.h"

namespace mimsy::postgres {

using Datums = std::vector<NullableDatum>;

// Gives a set's datums in turn, then nothing.
using Generator = std::function<std::optional<Datum>()>;

// Returns the next datum of the set that `make` starts. What `make` allocates in the current memory
// context lasts for the set, and what its generator allocates there lasts for one datum.
Datum return_each(FunctionCallInfo fcinfo, Datums (*make)(FunctionCallInfo));
Datum return_each(FunctionCallInfo fcinfo, Generator (*make)(FunctionCallInfo));

Generator each_text(std::vector<std::string> texts);

// A datum of the function's own row type.
Datum row_datum(TupleDesc row_type, std::initializer_list<Datum> values);
TupleDesc result_row_type(FunctionCallInfo fcinfo);

inline void add_row(Datums& rows, TupleDesc row_type, std::initializer_list<Datum> values) {
  rows.push_back({row_datum(row_type, values), false});
}

}  // namespace mimsy::postgres
