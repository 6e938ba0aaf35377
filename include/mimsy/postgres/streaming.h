// Streams the rows of mimsy() and mimsy.rows().
//
// PostgreSQL stores every row of a function in FROM before it returns the first. Where the call is
// the only thing that a statement reads, and so is read just once, a custom scan takes its place.
// Memory then stays flat, LIMIT stops the work, and no tuple is formed.
#pragma once

#include "mimsy/postgres/compat.h"

namespace mimsy::postgres {

// Whether the node is such a scan, with only plain columns in its result and no filter.
bool is_plain_stream(const PlanState* node);

void install_streaming_hook();

}  // namespace mimsy::postgres
