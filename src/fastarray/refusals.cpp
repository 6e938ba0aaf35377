// Refuses what a fastarray table cannot do, in the cases where PostgreSQL would go ahead without
// asking the access method: new and dropped columns, foreign keys, ON CONFLICT and publications.
#include "mimsy/fastarray/access_method.h"
#include "mimsy/fastarray/layout.h"
#include "mimsy/postgres/relation.h"

namespace mimsy::fastarray {

using postgres::call;

namespace {

object_access_hook_type next_access_hook = nullptr;
ExecutorStart_hook_type next_executor_start = standard_ExecutorStart;

void check_column(ObjectAccessType access, Oid table_id, int column) {
  const auto table = postgres::OpenRelation::if_exists(table_id, AccessShareLock);
  if (table == nullptr || !is_fastarray(table)) return;
  // Makes the new column visible, as ALTER TABLE is about to do.
  if (access == OAT_POST_CREATE) call([] { CommandCounterIncrement(); });
  const Layout layout(RelationGetDescr(table));
  if (access == OAT_DROP && (column == layout.symbol || column == layout.date)) {
    throw Error(sqlstate::kBadTable, "cannot drop a key column of fastarray table \"{}\"",
                postgres::name_of(table));
  }
}

[[noreturn]] void throw_foreign_key(Relation table) {
  throw Error(sqlstate::kUnsupported, "fastarray table \"{}\" cannot have a foreign key",
              postgres::name_of(table))
      .with_hint("Do without the constraint, or check the reference in a trigger.");
}

// The table of a constraint that is being made, if it is a foreign key.
Oid referencing_table(Oid constraint) {
  const postgres::OpenRelation catalog(ConstraintRelationId, AccessShareLock);
  return call([&] {
    ScanKeyData key;
    ScanKeyInit(&key, Anum_pg_constraint_oid, BTEqualStrategyNumber, F_OIDEQ,
                ObjectIdGetDatum(constraint));
    SysScanDesc scan =
        systable_beginscan(catalog, ConstraintOidIndexId, true, SnapshotSelf, 1, &key);
    HeapTuple tuple = systable_getnext(scan);
    const auto* row =
        tuple == nullptr ? nullptr : reinterpret_cast<Form_pg_constraint>(GETSTRUCT(tuple));
    const Oid table =
        row != nullptr && row->contype == CONSTRAINT_FOREIGN ? row->conrelid : InvalidOid;
    systable_endscan(scan);
    return table;
  });
}

void check_constraint(Oid constraint) {
  const Oid id = referencing_table(constraint);
  if (id == InvalidOid) return;
  const postgres::OpenRelation table(id, AccessShareLock);
  if (is_fastarray(table)) throw_foreign_key(table);
}

void on_object_access(ObjectAccessType access, Oid catalog, Oid object, int part, void* argument) {
  if (next_access_hook != nullptr) next_access_hook(access, catalog, object, part, argument);
  if (catalog == RelationRelationId && part > 0 &&
      (access == OAT_POST_CREATE || access == OAT_DROP)) {
    postgres::entry([&] { check_column(access, object, part); });
  } else if (catalog == ConstraintRelationId && access == OAT_POST_CREATE) {
    postgres::entry([&] { check_constraint(object); });
  }
}

void check_on_conflict(const PlannedStmt* statement, const void* plan) {
  if (plan == nullptr || !IsA(plan, ModifyTable)) return;
  const auto* insert = static_cast<const ModifyTable*>(plan);
  if (insert->onConflictAction == ONCONFLICT_NONE) return;
  const postgres::OpenRelation table(rt_fetch(insert->nominalRelation, statement->rtable)->relid,
                                     NoLock);
  // With no index to consult, PostgreSQL would skip this callback, which raises the error.
  if (is_fastarray(table)) {
    call([&] { table->rd_tableam->tuple_insert_speculative(table, nullptr, 0, 0, nullptr, 0); });
  }
}

void executor_start(QueryDesc* query, int flags) {
  const PlannedStmt* statement = query->plannedstmt;
  if (statement->commandType == CMD_INSERT || statement->hasModifyingCTE) {
    postgres::entry([&] {
      check_on_conflict(statement, statement->planTree);
      for (int i = 0; i < list_length(statement->subplans); ++i) {
        check_on_conflict(statement, list_nth(statement->subplans, i));
      }
    });
  }
  next_executor_start(query, flags);
}

}  // namespace

void refuse_if_published(Relation table) {
  PublicationDesc description;
  call([&] { RelationBuildPublicationDesc(table, &description); });
  const PublicationActions& actions = description.pubactions;
  if (actions.pubinsert || actions.pubupdate || actions.pubdelete) {
    throw Error(sqlstate::kUnsupported, "fastarray table \"{}\" cannot be written while published",
                postgres::name_of(table))
        .with_detail("Logical replication would not send its rows.")
        .with_hint("Remove it from the publication, and use physical replication.");
  }
}

// A table can still come by one through SET ACCESS METHOD.
void refuse_foreign_keys(Relation table) {
  if (call([&] { return RelationGetFKeyList(table); }) != NIL) throw_foreign_key(table);
}

void install_refusal_hooks() {
  next_access_hook = std::exchange(object_access_hook, on_object_access);
  postgres::chain_hook(ExecutorStart_hook, next_executor_start, executor_start);
}

}  // namespace mimsy::fastarray
