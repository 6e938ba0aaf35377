// The transaction's unwritten batches, and the moments at which they are written.
//
// A batch is written when its statement ends, and sooner if anything could tell that it has not
// been: a snapshot that should see it, another statement's write, a parallel query, a utility
// command or a commit. It is stored under the command id that was current when it began, so each
// snapshot sees just what it would see in a heap table.
#pragma once

#include "mimsy/fastarray/batch.h"

namespace mimsy::fastarray {

// The batch of the statement whose command id is `statement`. Waits for the writer lock.
Batch& batch_for(Relation table, CommandId statement);
// Likewise, for a function that writes by itself.
Batch& current_batch(Relation table);

// The keys that the statement has deleted or updated, even in batches that have been written.
KeySet& changed_by(Relation table, CommandId statement);

void wait_for_writer_lock(Relation table);
// Takes the writer lock only if it is free.
bool try_writer_lock(Relation table);
// Takes the table's own lock and its writer lock, and holds neither while it waits for the other.
// The holder of one may be about to ask for the other, to alter the table or to fill what it has
// truncated.
void lock_for_writing(Oid table, LOCKMODE mode);

// Keeps all batches together within maintenance_work_mem.
void limit_batch_memory();

void write_pending(Oid table);
// These write the batches that the snapshot should see.
void write_pending_for(Snapshot reader);
void write_pending_for(Snapshot reader, Oid table);

void install_pending_hooks();

}  // namespace mimsy::fastarray
