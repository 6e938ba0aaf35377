// Streams the rows of mimsy() and mimsy.rows().
//
// PostgreSQL stores every row of a function in FROM before it returns the first. Where the call is
// the only thing that a statement reads, and so is read just once, a custom scan takes its place.
// Memory then stays flat, LIMIT stops the work, and no tuple is formed.
#pragma once

namespace mimsy::postgres {

void install_streaming_hooks();

}  // namespace mimsy::postgres
