// Writes a file's rows into a fastarray table, leaving alone those that are already there.
#pragma once

#include "mimsy/feed/prices.h"
#include "mimsy/postgres/compat.h"

namespace mimsy::postgres {

struct LoadCounts {
  int64 added = 0;
  int64 changed = 0;
  int64 unchanged = 0;
};

// Moves the rows that the table's column types cannot hold to prices.bad_rows.
void reject_misfits(Relation table, const feed::Options& options, feed::Prices& prices);

// The table must have every column of `prices`.
LoadCounts upsert(Relation table, const feed::Prices& prices);

}  // namespace mimsy::postgres
