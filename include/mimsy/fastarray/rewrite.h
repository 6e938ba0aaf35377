// Applies one symbol's changes, by replacing the runs that they touch.
#pragma once

#include "mimsy/fastarray/runs.h"

namespace mimsy::fastarray {

struct Changes {
  Days removed;
  Rows added;  // in any order; removal comes first, so an update is both
};

// Needs the writer lock, and a command that has not yet written to the store. A key that would
// then exist twice is an error.
void rewrite_symbol(Relation table, Store& store, const Layout& layout, std::string_view symbol,
                    Changes changes, CommandId command);

[[noreturn]] void throw_conflict();

}  // namespace mimsy::fastarray
