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

[[noreturn]] void throw_conflict();

}  // namespace mimsy::fastarray
