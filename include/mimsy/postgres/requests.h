// The two arguments of mimsy() and its kin.
#pragma once

#include "mimsy/language/statement.h"
#include "mimsy/postgres/boundary.h"

namespace mimsy::postgres {

// `parameters` is jsonb. The text lasts as long as its datum and the current memory context.
language::Request request_of(NullableDatum text, NullableDatum parameters);

inline language::Request request_of(FunctionCallInfo fcinfo) {
  return request_of(fcinfo->args[0], fcinfo->args[1]);
}

}  // namespace mimsy::postgres
