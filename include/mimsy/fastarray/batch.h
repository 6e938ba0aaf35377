// The changes that one statement makes to one table, gathered so that runs are written once.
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

}  // namespace mimsy::fastarray
