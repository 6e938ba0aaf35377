// Applies one symbol's changes: to its patch while that stays small, and otherwise by replacing
// runs.
#pragma once

#include "mimsy/fastarray/runs.h"

namespace mimsy::fastarray {

// One symbol's changes. Removals are applied first, so an updated row is both removed and added.
struct Changes {
  Days removed;
  Rows added;
};

// The context for writing one symbol, under the writer lock. `command` has not written it before.
struct Writing {
  Relation table;
  Store& store;
  const Layout& layout;
  const std::string& symbol;
  SymbolId id;
  bool is_new;
  CommandId command;
};

// Applies the changes to the plain runs. The added rows must be in order, and leave every key
// unique. The result tells whether the symbol still has plain runs.
bool rewrite_runs(const Writing& writing, const Changes& changes);

// Above READ COMMITTED, the transaction's snapshot, made to see all its own writes. Such a
// transaction must not replace a run that it cannot see, or it would see both its own version and
// the old one.
std::optional<SnapshotData> transaction_snapshot();

// Throws a serialization failure if transaction_snapshot() misses the latest runs for `range`.
void check_snapshot(const Writing& writing, DayRange range);

[[noreturn]] void throw_conflict();

// The added rows may be in any order. A key that would then exist twice is an error. The result
// tells whether the symbol still has rows.
bool apply_changes(const Writing& writing, Changes changes);

}  // namespace mimsy::fastarray
