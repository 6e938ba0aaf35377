// Applies one symbol's changes: to its patch while that stays small, and otherwise to its runs.
#pragma once

#include "mimsy/fastarray/rewrite.h"

namespace mimsy::fastarray {

// The added rows may be in any order. A key that would then exist twice is an error. The result
// tells whether the symbol still has rows.
bool apply_changes(const Writing& writing, Changes changes);

}  // namespace mimsy::fastarray
