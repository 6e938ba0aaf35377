// Applies one symbol's changes, by replacing the runs that they touch.
#pragma once

#include "mimsy/fastarray/runs.h"

namespace mimsy::fastarray {

struct Changes {
  Days removed;
  Rows added;  // in any order; removal comes first, so an update is both
};

// Needs the writer lock, and a command that has not yet written runs. A key that would then exist
// twice is an error. The result tells whether the symbol still has rows.
bool rewrite_symbol(Relation table, Store& store, const Layout& layout, const Symbol& symbol,
                    Changes changes, CommandId command);

// In a transaction that has one snapshot, that snapshot with all its own writes. Such a transaction
// must not replace what it cannot see: it would then see both its own version and the old one.
std::optional<SnapshotData> transaction_snapshot();

[[noreturn]] void throw_conflict();

}  // namespace mimsy::fastarray
