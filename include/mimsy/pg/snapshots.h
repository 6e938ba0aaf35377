// Snapshots that are older than the tables that they are used on.
//
// PostgreSQL locks a statement's tables before it takes the snapshot. Mimsy learns which tables it
// needs only later, so it may wait for one that is being truncated or rewritten, and the old
// snapshot would then find that table empty.
#pragma once

#include <functional>
#include <optional>
#include "mimsy/error.h"
#include "mimsy/pg/compat.h"

namespace mimsy::postgres {

struct StaleSnapshot : Error {
  explicit StaleSnapshot(std::string_view what);
};

// The active snapshot. Throws if there is none.
Snapshot active_snapshot();

// Whether rows that the snapshot sees may be taken from a copy. A serializable transaction must
// read them itself, since it takes predicate locks as it does so.
bool may_read_from_memory(Snapshot snapshot);

// Whether the snapshot sees the present version of an object's row in a system catalog.
bool sees_catalog_row(Snapshot snapshot, SysCacheIdentifier catalog, Oid object);
// Whether another transaction has made, dropped or rewritten the relation since the snapshot.
bool is_replaced_since(Snapshot snapshot, Oid relation);
// Call this after locking the relation. Throws StaleSnapshot if the relation has been replaced, and
// plain SQL would have taken a newer snapshot.
void require_current(Oid relation);

// Runs `action` under the active snapshot, and again under a fresh one if it throws StaleSnapshot.
// StaleSnapshot is thrown only where no PostgreSQL resource is held, so it alone is safe to catch.
void retry_while_stale(const std::function<void()>& action);

// Makes a snapshot the active one for the lifetime of this object.
class UsingSnapshot {
 public:
  explicit UsingSnapshot(Snapshot snapshot);
  UsingSnapshot(const UsingSnapshot&) = delete;
  ~UsingSnapshot();
};

// A snapshot that sees all that the transaction has done so far, like the snapshot of a statement
// in a volatile function.
Snapshot fresh_snapshot();

}  // namespace mimsy::postgres
