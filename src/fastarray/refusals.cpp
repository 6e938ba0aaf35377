// Refuses what a fastarray table cannot do, in the cases where PostgreSQL would go ahead without
// asking the access method: new and dropped columns, indexes, foreign keys, ON CONFLICT and
// publications.
#include <cstring>

#include "mimsy/fastarray/access_method.h"
#include "mimsy/fastarray/layout.h"
#include "mimsy/pg/relation.h"

namespace mimsy::fastarray {

using postgres::call;

namespace {

object_access_hook_type next_access_hook = nullptr;
ExecutorStart_hook_type next_start_hook = standard_ExecutorStart;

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

[[noreturn]] void throw_published(Relation table) {
  throw Error(sqlstate::kUnsupported, "fastarray table \"{}\" cannot be in a publication",
              postgres::name_of(table))
      .with_detail("Logical replication would not send its rows.")
      .with_hint("Leave it out of the publication, and use physical replication.");
}

// An object that has just been made is in no cache yet, and only SnapshotSelf sees its row.
void check_constraint(Oid id) {
  const auto row = postgres::catalog_row<FormData_pg_constraint>(
      ConstraintRelationId, ConstraintOidIndexId, id, SnapshotSelf);
  if (row.contype != CONSTRAINT_FOREIGN) return;
  const postgres::OpenRelation table(row.conrelid, AccessShareLock);
  if (is_fastarray(table)) throw_foreign_key(table);
}

// CREATE INDEX CONCURRENTLY commits its index before it asks the access method to fill it.
void check_index(Oid id) {
  const Oid table =
      postgres::catalog_row<FormData_pg_index>(IndexRelationId, IndexRelidIndexId, id, SnapshotSelf)
          .indrelid;
  if (is_fastarray(table)) call(raise_index_refusal);
}

void check_published(Oid id) {
  if (is_fastarray(id)) throw_published(postgres::OpenRelation(id, AccessShareLock));
}

void check_new_publication(Oid id) {
  const List* tables = call([&] {
    CommandCounterIncrement();
    return GetPublicationRelations(id, PUBLICATION_PART_LEAF);
  });
  for (int i = 0; i < list_length(tables); ++i) check_published(list_nth_oid(tables, i));
}

void check_added_to_publication(Oid id) {
  check_published(postgres::catalog_row<FormData_pg_publication_rel>(
                      PublicationRelRelationId, PublicationRelObjectIndexId, id, SnapshotSelf)
                      .prrelid);
}

void on_object_access(ObjectAccessType access, Oid catalog, Oid object, int part, void* argument) {
  if (next_access_hook != nullptr) next_access_hook(access, catalog, object, part, argument);
  if (catalog == RelationRelationId && part > 0 &&
      (access == OAT_POST_CREATE || access == OAT_DROP)) {
    postgres::entry([&] { check_column(access, object, part); });
  } else if (catalog == RelationRelationId && access == OAT_POST_CREATE) {
    postgres::entry([&] { check_index(object); });
  } else if (catalog == ConstraintRelationId && access == OAT_POST_CREATE) {
    postgres::entry([&] { check_constraint(object); });
  } else if (catalog == PublicationRelRelationId && access == OAT_POST_CREATE) {
    postgres::entry([&] { check_added_to_publication(object); });
  } else if (catalog == PublicationRelationId && access == OAT_POST_CREATE) {
    postgres::entry([&] { check_new_publication(object); });
  }
}

void check_on_conflict(const PlannedStmt* statement, const void* plan) {
  if (plan == nullptr || !IsA(plan, ModifyTable)) return;
  const auto* insert = static_cast<const ModifyTable*>(plan);
  if (insert->onConflictAction == ONCONFLICT_NONE) return;
  const Oid target = rt_fetch(insert->nominalRelation, statement->rtable)->relid;
  const List* tables = call([&] {
    return get_rel_relkind(target) == RELKIND_PARTITIONED_TABLE
               ? find_all_inheritors(target, NoLock, nullptr)
               : lappend_oid(NIL, target);
  });
  for (int i = 0; i < list_length(tables); ++i) {
    // With no index to consult, PostgreSQL would skip the callback that raises this error.
    if (is_fastarray(list_nth_oid(tables, i))) call(raise_on_conflict);
  }
}

void refuse_on_conflict(QueryDesc* query, int flags) {
  const PlannedStmt* statement = query->plannedstmt;
  if (statement->commandType == CMD_INSERT || statement->hasModifyingCTE) {
    postgres::entry([&] {
      check_on_conflict(statement, statement->planTree);
      for (int i = 0; i < list_length(statement->subplans); ++i) {
        check_on_conflict(statement, list_nth(statement->subplans, i));
      }
    });
  }
  next_start_hook(query, flags);
}

}  // namespace

void refuse_if_published(Relation table) {
  // REFRESH fills a table that is to become a materialized view, and such views are not published.
  const Oid original = table->rd_rel->relrewrite;
  if (call([&] { return get_rel_relkind(original); }) == RELKIND_MATVIEW) return;
  PublicationDesc description;
  call([&] { RelationBuildPublicationDesc(table, &description); });
  const PublicationActions& actions = description.pubactions;
  if (actions.pubinsert || actions.pubupdate || actions.pubdelete) throw_published(table);
}

void refuse_conversion(Relation table) {
  if (table->rd_rel->relrewrite == InvalidOid) return;
  const postgres::OpenRelation old(table->rd_rel->relrewrite, NoLock);
  if (is_fastarray(old)) return;
  if (call([&] { return RelationGetFKeyList(old); }) != NIL) throw_foreign_key(old);
  refuse_if_published(old);
}

void install_refusal_hooks() {
  next_access_hook = std::exchange(object_access_hook, on_object_access);
  postgres::chain_hook(ExecutorStart_hook, next_start_hook, refuse_on_conflict);
}

}  // namespace mimsy::fastarray
