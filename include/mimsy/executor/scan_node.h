// The node "Custom Scan (Mimsy)", which runs mimsy(), mimsy.rows() or mimsy.summary().
//
// PostgreSQL stores every row of a function in FROM before it returns the first. Where the call is
// the only thing that a statement reads, and so is read just once, a custom scan takes its place.
// Memory then stays flat, LIMIT stops the work, no tuple is formed, and EXPLAIN shows the plan.
#pragma once

namespace mimsy::postgres {

void install_scan_hooks();

}  // namespace mimsy::postgres
