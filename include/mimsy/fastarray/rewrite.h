// Replaces the plain runs that a symbol's changes touch, and merges short ones as it goes.
#pragma once

#include "mimsy/fastarray/runs.h"

namespace mimsy::fastarray {

// Removal comes first, so an update is both.
struct Changes {
  Days removed;
  Rows added;
};

// A symbol that is being written, under the writer lock, by a command that has not yet written it.
struct Writing {
  Relation table;
  Store& store;
  const Layout& layout;
  const std::string& symbol;
  SymbolId id;
  bool is_new;
  CommandId command;
};

// The added rows must be in order, and leave every key unique. The result tells whether the symbol
// still has plain runs.
bool rewrite_runs(const Writing& writing, const Changes& changes);

// In a transaction that has one snapshot, that snapshot with all its own writes. Such a transaction
// must not replace what it cannot see: it would then see both its own version and the old one.
std::optional<SnapshotData> transaction_snapshot();

// Throws unless any such snapshot sees the latest runs for `range`.
void check_snapshot(const Writing& writing, DayRange range);

[[noreturn]] void throw_conflict();

}  // namespace mimsy::fastarray
