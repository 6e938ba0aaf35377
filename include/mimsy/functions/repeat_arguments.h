// The attributes of a repeat, as SQL gives them.
#pragma once

#include "mimsy/pg/boundary.h"
#include "mimsy/sinks/repeat.h"

namespace mimsy::postgres {

struct TypedDatum {
  Datum value;
  Oid type;
};

// Each is a formula of series, numbers and the names of operations, and then a start and a stop.
std::vector<RepeatedAttribute> attributes_of(std::span<const TypedDatum> arguments,
                                             Oid series_type);

// The events, the anchor, and then the attributes.
std::unique_ptr<RepeatBlocks> repeat_of(std::span<const TypedDatum> arguments);

}  // namespace mimsy::postgres
