// Gathers the changes that a statement makes to each table, and writes them before anything can see
// it.
#include "mimsy/fastarray/pending.h"

#include <malloc.h>
#include <list>

#include "mimsy/fastarray/access_method.h"
#include "mimsy/fastarray/changes.h"
#include "mimsy/fastarray/future_columns.h"
#include "mimsy/fastarray/version.h"
#include "mimsy/memory.h"
#include "mimsy/pg/boundary.h"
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
  renew_version(store, command_);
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

using postgres::call;
using postgres::entry;

namespace {

struct Pending {
  Pending(Relation table, CommandId statement_id, CommandId command)
      : batch(table, command), statement(statement_id) {}

  Batch batch;
  CommandId statement;
  int level = GetCurrentTransactionNestLevel();
  // The nesting level that wrote the batch, or 0. A function with an exception block can force its
  // caller's batch out and then roll back, so the batch is kept until the subtransaction that wrote
  // it has committed into the batch's own.
  int written_at_level = 0;
};

// The batches, oldest first. Never destroyed, since at exit PostgreSQL closes their spill files.
std::list<Pending>& pending = *new std::list<Pending>();

struct Changed {
  Oid table;
  CommandId statement;
  int level;
  KeySet keys;
};
std::list<Changed> changed;

CommandId first_unwritten = FirstCommandId;
bool has_spilled = false;

void drop_settled() {
  pending.remove_if([](const Pending& item) {
    return item.written_at_level != 0 && item.written_at_level <= item.level;
  });
}

template <class Filter>
void write_where(Filter filter) {
  if (pending.empty()) return;
  const UncountedMemory uncounted;
  for (Pending& item : pending) {
    if (item.written_at_level != 0 || !filter(item)) continue;
    first_unwritten = std::max(first_unwritten, item.batch.command() + 1);
    item.batch.write();
    item.written_at_level = GetCurrentTransactionNestLevel();
  }
  drop_settled();
}

void write_all() {
  write_where([](const Pending&) { return true; });
}

bool sees(Snapshot reader, const Pending& item) {
  return reader->snapshot_type != SNAPSHOT_MVCC || item.batch.command() < reader->curcid;
}

LOCKTAG writer_lock_of(Oid table) {
  LOCKTAG tag;
  SET_LOCKTAG_OBJECT(tag, MyDatabaseId, RelationRelationId, table, 0);
  return tag;
}

bool take_writer_lock(Oid table, bool wait) {
  const LOCKTAG tag = writer_lock_of(table);
  return call([&] { return LockAcquire(&tag, ExclusiveLock, false, !wait); }) !=
         LOCKACQUIRE_NOT_AVAIL;
}

// A command id for a new batch. A command cannot delete what it inserted, so no two batches of a
// table may have the same id.
CommandId unwritten_command() {
  return call([] {
    if (GetCurrentCommandId(true) < first_unwritten) CommandCounterIncrement();
    return GetCurrentCommandId(true);
  });
}

void on_transaction(XactEvent event, void* /*argument*/) {
  if (!postgres::is_end(event)) {
    write_all();
  } else {
    pending.clear();
    changed.clear();
    first_unwritten = FirstCommandId;
    // Return the freed memory to the system; a few live blocks would keep the heap at its peak.
    if (std::exchange(has_spilled, false)) malloc_trim(0);
  }
}

void on_subtransaction(SubXactEvent event, SubTransactionId /*id*/, SubTransactionId /*parent*/,
                       void* /*argument*/) {
  const int level = GetCurrentTransactionNestLevel();
  if (event == SUBXACT_EVENT_PRE_COMMIT_SUB) {
    write_where([&](const Pending& item) { return item.level >= level; });
  } else if (event == SUBXACT_EVENT_COMMIT_SUB) {
    for (Pending& item : pending) {
      item.written_at_level = std::min(item.written_at_level, level - 1);
    }
    drop_settled();
  } else if (event == SUBXACT_EVENT_ABORT_SUB) {
    pending.remove_if([&](const Pending& item) { return item.level >= level; });
    changed.remove_if([&](const Changed& item) { return item.level >= level; });
    for (Pending& item : pending) {
      if (item.written_at_level >= level) item.written_at_level = 0;
    }
  }
}

ExecutorStart_hook_type next_executor_start = standard_ExecutorStart;
ExecutorFinish_hook_type next_executor_finish = standard_ExecutorFinish;
ProcessUtility_hook_type next_process_utility = standard_ProcessUtility;

void executor_start(QueryDesc* query, int flags) {
  if (query->plannedstmt->parallelModeNeeded && query->snapshot != nullptr) {
    entry([&] { write_pending_for(query->snapshot); });
  }
  next_executor_start(query, flags);
}

void executor_finish(QueryDesc* query) {
  next_executor_finish(query);
  const PlannedStmt* plan = query->plannedstmt;
  if (plan->commandType == CMD_SELECT && !plan->hasModifyingCTE && plan->rowMarks == NIL) return;
  const CommandId statement = query->estate->es_output_cid;
  // Count the writing in the statement's time, for pg_stat_statements and auto_explain.
  if (query->totaltime != nullptr) InstrStartNode(query->totaltime);
  entry([&] { write_where([&](const Pending& item) { return item.statement >= statement; }); });
  if (query->totaltime != nullptr) InstrStopNode(query->totaltime, 0);
  changed.remove_if([&](const Changed& item) { return item.statement >= statement; });
}

void process_utility(PlannedStmt* statement, const char* text, bool read_only_tree,
                     ProcessUtilityContext context, ParamListInfo parameters,
                     QueryEnvironment* environment, DestReceiver* destination,
                     QueryCompletion* completion) {
  // Batches are written around any utility command but these. ROLLBACK also runs in a failed
  // transaction, and nothing can be written in parallel mode. SET and NOTIFY, which a trigger may
  // run in the middle of an UPDATE, look at no table.
  const Node* command = statement->utilityStmt;
  const bool can_write = IsTransactionState() && !IsInParallelMode() &&
                         !IsA(command, TransactionStmt) && !IsA(command, VariableSetStmt) &&
                         !IsA(command, NotifyStmt);
  if (can_write) entry(write_all);
  next_process_utility(statement, text, read_only_tree, context, parameters, environment,
                       destination, completion);
  if (can_write) entry(write_all);
}

}  // namespace

Batch& batch_for(Relation table, CommandId statement) {
  for (Pending& item : pending) {
    if (item.batch.table() == RelationGetRelid(table) && item.statement == statement &&
        item.written_at_level == 0 && item.level == GetCurrentTransactionNestLevel()) {
      return item.batch;
    }
  }
  write_pending(RelationGetRelid(table));
  refuse_if_published(table);
  wait_for_writer_lock(table);
  return pending.emplace_back(table, statement, unwritten_command()).batch;
}

Batch& current_batch(Relation table) {
  return batch_for(table, call([] { return GetCurrentCommandId(true); }));
}

KeySet& changed_by(Relation table, CommandId statement) {
  for (Changed& item : changed) {
    if (item.table == RelationGetRelid(table) && item.statement == statement) return item.keys;
  }
  return changed
      .emplace_back(
          Changed{RelationGetRelid(table), statement, GetCurrentTransactionNestLevel(), {}})
      .keys;
}

void wait_for_writer_lock(Relation table) { take_writer_lock(table->rd_id, true); }

bool try_writer_lock(Relation table) { return take_writer_lock(table->rd_id, false); }

void lock_for_write(Oid table, LOCKMODE mode) {
  const LOCKTAG writer_lock = writer_lock_of(table);
  while (true) {
    call([&] { LockRelationOid(table, mode); });
    if (take_writer_lock(table, false)) return;
    call([&] { UnlockRelationOid(table, mode); });
    take_writer_lock(table, true);
    if (call([&] { return ConditionalLockRelationOid(table, mode); })) return;
    call([&] { LockRelease(&writer_lock, ExclusiveLock, false); });
  }
}

void limit_batch_memory() {
  size_t bytes = 0;
  for (Pending& item : pending) bytes += item.batch.added().bytes_in_memory();
  if (!postgres::should_spill(bytes)) return;
  const UncountedMemory uncounted;
  has_spilled = true;
  for (Pending& item : pending) item.batch.added().spill();
}

void write_pending(Oid table) {
  write_where([&](const Pending& item) { return item.batch.table() == table; });
}

void write_pending_for(Snapshot reader) {
  write_where([&](const Pending& item) { return sees(reader, item); });
}

void write_pending_for(Snapshot reader, Oid table) {
  write_where(
      [&](const Pending& item) { return item.batch.table() == table && sees(reader, item); });
}

void install_pending_hooks() {
  RegisterXactCallback(postgres::entry_point<on_transaction>, nullptr);
  RegisterSubXactCallback(postgres::entry_point<on_subtransaction>, nullptr);
  postgres::chain_hook(ExecutorStart_hook, next_executor_start, executor_start);
  postgres::chain_hook(ExecutorFinish_hook, next_executor_finish, executor_finish);
  postgres::chain_hook(ProcessUtility_hook, next_process_utility, process_utility);
}

}  // namespace mimsy::fastarray
