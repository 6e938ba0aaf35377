// Gathers the changes that a statement makes to each table, and writes them before anything can see
// it.
#pragma once

#include "mimsy/fastarray/key_set.h"
#include "mimsy/fastarray/layout.h"
#include "mimsy/packing/rows_by_symbol.h"

namespace mimsy::fastarray {

// Whoever has a batch holds the table's *writer lock*, which lasts until the transaction ends.
// SnapshotSelf then shows the latest state of the table, and nobody else can change it.
class Batch {
 public:
  Batch(Relation table, CommandId command);

  Oid table() const { return table_; }
  CommandId command() const { return command_; }

  void add(TupleTableSlot* slot);
  void remove(const std::string& symbol, Day day);

  // Makes the new rows visible to older snapshots too. For a table emptied in this subtransaction.
  void freeze() { frozen_at_level_ = GetCurrentTransactionNestLevel(); }
  packing::RowsBySymbol& added() { return added_; }

  // Leaves the batch as it is, so that it can be written again after a rollback to a savepoint.
  void write() const;

 private:
  Oid table_;
  CommandId command_;
  Layout layout_;
  packing::RowsBySymbol added_;  // lists every changed symbol, even one that only loses rows
  KeySet removed_;
  int frozen_at_level_ = 0;
};

// The transaction's unwritten batches, and the moments at which they are written.
//
// A batch is written when its statement ends, or sooner if the delay could be noticed: by a
// snapshot that should see the batch, another statement's write, a parallel query, a utility
// command or a commit. It is stored under the command id that was current when it began, so each
// snapshot sees just what it would see in a heap table.

// The batch of the statement whose command id is `statement`. Waits for the writer lock.
Batch& batch_for(Relation table, CommandId statement);
// The batch of the current command id, for a function that writes without the executor.
Batch& current_batch(Relation table);

// The keys that the statement has deleted or updated, even in batches that have been written.
KeySet& changed_by(Relation table, CommandId statement);

void wait_for_writer_lock(Relation table);
// Takes the writer lock only if it is free.
bool try_writer_lock(Relation table);
// Takes the table's own lock and its writer lock, and holds neither while it waits for the other.
// That avoids a deadlock with a session that holds one lock and is about to ask for the other, to
// alter the table or to fill it after TRUNCATE.
void lock_for_write(Oid table, LOCKMODE mode);

// Spills every batch to disk once the batches together reach maintenance_work_mem.
void limit_batch_memory();

void write_pending(Oid table);
// These write the batches that the snapshot should see.
void write_pending_for(Snapshot reader);
void write_pending_for(Snapshot reader, Oid table);

void install_pending_hooks();

}  // namespace mimsy::fastarray
