// Snapshots that are older than the tables that they are used on.
//
// PostgreSQL locks a statement's tables before it takes the snapshot. Mimsy learns which tables it
// needs only later, so it may wait for one that is being truncated or rewritten, and the old
// snapshot would then find that table empty.
#pragma once

#include <functional>
#include "mimsy/error.h"
#include "mimsy/pg/compat.h"

namespace mimsy::postgres {

struct StaleSnapshot : Error {
  explicit StaleSnapshot(std::string_view what);
};

// It is an error if there is none.
Snapshot active_snapshot();

// Whether the snapshot sees the present version of an object's row in a system catalog.
bool sees_catalog_row(Snapshot snapshot, SysCacheIdentifier catalog, Oid object);
// Whether another transaction has made, dropped or rewritten the relation since the snapshot.
bool is_replaced_since(Snapshot snapshot, Oid relation);
// Throws StaleSnapshot if plain SQL would have had a newer snapshot for a relation that is locked.
void require_current(Oid relation);

// Runs `action` under the active snapshot, and again under a fresh one if it throws StaleSnapshot.
// Whatever throws that holds none of PostgreSQL's resources, so it alone can safely be caught.
void retry_while_stale(const std::function<void()>& action);

// Makes a snapshot the active one while it lasts.
class UsingSnapshot {
 public:
  explicit UsingSnapshot(Snapshot snapshot);
  UsingSnapshot(const UsingSnapshot&) = delete;
  ~UsingSnapshot();
};

// A snapshot that sees all that the transaction has done so far, as that of any volatile function's
// statement does.
Snapshot fresh_snapshot();

}  // namespace mimsy::postgres
