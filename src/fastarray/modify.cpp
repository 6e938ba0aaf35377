// INSERT, UPDATE, DELETE and row locks on a fastarray table.
#include "mimsy/fastarray/access_method.h"
#include "mimsy/fastarray/changes.h"
#include "mimsy/fastarray/pending.h"
#include "mimsy/fastarray/row_id.h"
#include "mimsy/memory.h"

namespace mimsy::fastarray {

using postgres::call;
using postgres::entry_point;

namespace {

struct Claim {
  TM_Result result;
  std::optional<StoredRow> row;  // if the result is TM_Ok
};

// Finds out, under the writer lock, what has become of the row that a statement read as `id`. If
// the row has merely moved, `id` is updated to the new version, because only that version is sure
// to last for AFTER triggers.
Claim claim(Relation table, const Batch& batch, ItemPointer id, CommandId statement,
            TM_FailureData* failure) {
  *failure = {.ctid = *id, .xmax = InvalidTransactionId, .cmax = statement, .traversed = false};
  const std::optional<StoredRow> current = find_row(table, *id, SnapshotSelf);
  const std::optional<StoredRow> read = current ? current : find_row(table, *id, SnapshotAny);
  if (!read) return {TM_Invisible, {}};
  if (changed_by(table, statement).contains(read->symbol(), read->day())) {
    failure->xmax = call([] { return GetCurrentTransactionId(); });
    return {TM_SelfModified, {}};
  }
  if (const std::optional<StoredRow> row =
          current ? current : find_moved_row(table, *read, SnapshotSelf)) {
    *id = row->id;
    return {TM_Ok, row};
  }
  failure->xmax = replacer_of(table, *id);
  if (!call([&] { return TransactionIdIsCurrentTransactionId(failure->xmax); })) throw_conflict();
  // A later command of this transaction, such as a trigger's, has changed the row.
  failure->cmax = batch.command();
  return {TM_SelfModified, {}};
}

void add_row(Relation table, Batch& batch, TupleTableSlot* slot) {
  const UncountedMemory uncounted;
  batch.add(slot);
  assign_row_id(table, slot);
}

void insert_rows(Relation table, TupleTableSlot** slots, int count, CommandId statement,
                 int options, BulkInsertStateData* /*bulk*/) {
  Batch& batch = batch_for(table, statement);
  if ((options & TABLE_INSERT_FROZEN) != 0) batch.freeze();
  for (TupleTableSlot* slot : std::span(slots, count)) add_row(table, batch, slot);
  limit_batch_memory();
  call([&] { pgstat_count_heap_insert(table, count); });
}

void insert_row(Relation table, TupleTableSlot* slot, CommandId statement, int options,
                BulkInsertStateData* bulk) {
  insert_rows(table, &slot, 1, statement, options, bulk);
}

// `successor` is null for a delete.
TM_Result remove_row(Relation table, Batch& batch, ItemPointer id, TupleTableSlot* successor,
                     CommandId statement, TM_FailureData* failure) {
  const Claim claimed = claim(table, batch, id, statement, failure);
  if (claimed.row) {
    const UncountedMemory uncounted;
    const std::pair<std::string_view, Day> key{claimed.row->symbol(), claimed.row->day()};
    if (successor == nullptr || claimed.row->layout->key_of(successor) != key)
      note_freed_key(table);
    batch.remove(claimed.row->symbol(), claimed.row->day());
    changed_by(table, statement).add(claimed.row->symbol(), claimed.row->day());
  }
  return claimed.result;
}

TM_Result delete_row(Relation table, ItemPointer id, CommandId statement, Snapshot /*snapshot*/,
                     Snapshot /*crosscheck*/, bool /*wait*/, TM_FailureData* failure,
                     bool /*changing_partition*/) {
  const TM_Result result =
      remove_row(table, batch_for(table, statement), id, nullptr, statement, failure);
  if (result == TM_Ok) call([&] { pgstat_count_heap_delete(table); });
  return result;
}

TM_Result update_row(Relation table, ItemPointer id, TupleTableSlot* slot, CommandId statement,
                     Snapshot /*snapshot*/, Snapshot /*crosscheck*/, bool /*wait*/,
                     TM_FailureData* failure, LockTupleMode* mode, compat::UpdateIndexes* indexes) {
  *mode = LockTupleExclusive;
  *indexes = compat::kUpdateNoIndexes;
  Batch& batch = batch_for(table, statement);
  const TM_Result result = remove_row(table, batch, id, slot, statement, failure);
  if (result != TM_Ok) return result;
  add_row(table, batch, slot);
  limit_batch_memory();
  call([&] { compat::count_update(table); });
  return TM_Ok;
}

// Every row lock is the table's writer lock.
TM_Result lock_row(Relation table, ItemPointer id, Snapshot /*snapshot*/, TupleTableSlot* slot,
                   CommandId statement, LockTupleMode /*mode*/, LockWaitPolicy wait,
                   uint8 /*flags*/, TM_FailureData* failure) {
  if (wait != LockWaitBlock && !try_writer_lock(table)) {
    if (wait == LockWaitSkip) return TM_WouldBlock;
    throw Error(sqlstate::kLocked, "could not obtain lock on row in relation \"{}\"",
                postgres::name_of(table));
  }
  const Claim claimed = claim(table, batch_for(table, statement), id, statement, failure);
  if (!claimed.row) return claimed.result;
  claimed.row->store_in(slot);
  slot->tts_tableOid = RelationGetRelid(table);
  return TM_Ok;
}

void finish_bulk_insert(Relation table, int /*options*/) {
  refuse_conversion(table);
  make_store_if_missing(table);
  write_pending(RelationGetRelid(table));
}

}  // namespace

void add_modify_callbacks(TableAmRoutine& routine) {
  routine.tuple_insert = entry_point<insert_row>;
  routine.multi_insert = entry_point<insert_rows>;
  routine.tuple_delete = entry_point<delete_row>;
  routine.tuple_update = entry_point<update_row>;
  routine.tuple_lock = entry_point<lock_row>;
  routine.finish_bulk_insert = entry_point<finish_bulk_insert>;
}

}  // namespace mimsy::fastarray
