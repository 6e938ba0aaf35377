// A table's version, which tells whether what was read under one snapshot serves another.
//
// It is the id of the last transaction that wrote to the table, and is a piece of its own:
//
//   u64 the transaction's id, with its epoch
//
// Writers take turns, so two snapshots that see one version see the same rows. A table that only
// release 0.1.0 has written has no version.
#pragma once

#include "mimsy/fastarray/store.h"

namespace mimsy::fastarray {

// Nothing if what this snapshot reads must not be taken from memory, nor kept for another.
std::optional<uint64_t> version_of(Store& store, Snapshot snapshot);

// Comes before any other write. The caller must hold the writer lock.
void renew_version(Store& store, CommandId command);

}  // namespace mimsy::fastarray
