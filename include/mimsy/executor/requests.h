// The arguments of mimsy() and its kin.
#pragma once

#include <span>
#include "mimsy/language/statement.h"
#include "mimsy/pg/boundary.h"

namespace mimsy::postgres {

// They are the text, its parameters as jsonb, and perhaps a value of mimsy.datasets. The text lasts
// as long as its datum and the current memory context.
language::Request request_of(std::span<const NullableDatum> arguments);

inline language::Request request_of(FunctionCallInfo fcinfo) {
  return request_of({&fcinfo->args[0], static_cast<size_t>(PG_NARGS())});
}

}  // namespace mimsy::postgres
