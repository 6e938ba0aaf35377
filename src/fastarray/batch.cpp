// The changes that one statement makes to one table.
#include "mimsy/fastarray/batch.h"

#include "mimsy/fastarray/changes.h"
#include "mimsy/fastarray/future_columns.h"
#include "mimsy/pg/snapshots.h"
#include "mimsy/pg/spill.h"

namespace mimsy::fastarray {

Batch::Batch(Relation table, CommandId command)
    : table_(RelationGetRelid(table)),
      command_(command),
      layout_(layout_for_writing(table)),
      added_(layout_.columns.size(), postgres::make_spill()) {}

void Batch::add(TupleTableSlot* slot) {
  const auto [symbol, day] = layout_.key_of(slot);
  layout_.copy_cells(slot, added_.add(symbol, day));
}

void Batch::remove(const std::string& symbol, Day day) {
  added_.add(symbol, Rows(layout_.columns.size()));
  removed_.add(symbol, day);
}

void Batch::write() const {
  // Symbols are written in the order in which scans visit them, so a scan reads the file forwards.
  const std::vector<std::string> names = added_.symbols();
  if (names.empty()) return;

  const postgres::OpenRelation table(table_, RowExclusiveLock);
  make_store_if_missing(table);
  Store store(table, RowExclusiveLock);
  std::optional<SnapshotData> ours = transaction_snapshot();
  // A rewrite loses earlier readers' predicate locks on the pieces, so check the table's own lock.
  if (IsolationIsSerializable() && postgres::is_replaced_since(&*ours, table_)) {
    postgres::call([&] { CheckForSerializableConflictIn(table, nullptr, InvalidBlockNumber); });
  }
  // Freeze only in the subtransaction that asked: a rollback of an inner one could not undo it.
  const bool is_frozen = frozen_at_level_ == GetCurrentTransactionNestLevel();
  store.insert_frozen(is_frozen);

  // New symbols go first, so that they share a few pages, which every scan starts by reading.
  std::vector<Writing> writings;
  for (const std::string& name : names) {
    if (ours && !sees_latest_entries(store, name, *ours)) throw_conflict();
    const std::optional<SymbolId> id = find_symbol(store, name, SnapshotSelf);
    writings.push_back(
        {table, store, layout_, name, id ? *id : add_symbol(store, name, command_), !id, command_});
  }
  std::vector<std::string> emptied;
  for (const Writing& writing : writings) {
    const std::string& name = writing.symbol;
    // Freeze only new symbols: older snapshots still see replaced runs, and must not see both.
    store.insert_frozen(is_frozen && writing.is_new);
    if (!apply_changes(writing, {removed_.days_of(name), added_.rows_of(name)})) {
      emptied.push_back(name);
    }
  }
  store.insert_frozen(false);
  for (const std::string& name : emptied) remove_symbol(store, name, command_);
}

}  // namespace mimsy::fastarray
