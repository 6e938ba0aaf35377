// The one header that includes PostgreSQL's, and evens out versions 15 to 18.
#pragma once

// These headers come first, because PostgreSQL's macros rename functions that they use.
#include <fmt/format.h>

#include <locale>
#include <string>

extern "C" {
// clang-format off
#include <postgres.h>
// clang-format on
#include <access/genam.h>
#include <access/heapam.h>
#include <access/multixact.h>
#include <access/parallel.h>
#include <access/relation.h>
#include <access/reloptions.h>
#include <access/relscan.h>
#include <access/table.h>
#include <access/tableam.h>
#include <access/tsmapi.h>
#include <access/xact.h>
#include <catalog/heap.h>
#include <catalog/indexing.h>
#include <catalog/namespace.h>
#include <catalog/objectaccess.h>
#include <catalog/pg_am.h>
#include <catalog/pg_authid.h>
#include <catalog/pg_constraint.h>
#include <catalog/pg_inherits.h>
#include <catalog/pg_namespace.h>
#include <catalog/pg_operator.h>
#include <catalog/pg_proc.h>
#include <catalog/pg_publication.h>
#include <catalog/pg_publication_rel.h>
#include <catalog/pg_type.h>
#include <catalog/toasting.h>
#include <commands/async.h>
#include <commands/defrem.h>
#include <commands/event_trigger.h>
#include <commands/explain.h>
#include <commands/extension.h>
#include <commands/tablespace.h>
#include <commands/trigger.h>
#include <commands/vacuum.h>
#include <common/shortest_dec.h>
#include <executor/executor.h>
#include <executor/spi.h>
#include <fmgr.h>
#include <foreign/foreign.h>
#include <funcapi.h>
#include <libpq/pqformat.h>
#include <mb/pg_wchar.h>
#include <miscadmin.h>
#include <nodes/extensible.h>
#include <nodes/makefuncs.h>
#include <nodes/nodeFuncs.h>
#include <optimizer/clauses.h>
#include <optimizer/cost.h>
#include <optimizer/optimizer.h>
#include <optimizer/pathnode.h>
#include <optimizer/paths.h>
#include <optimizer/planner.h>
#include <optimizer/restrictinfo.h>
#include <optimizer/tlist.h>
#include <parser/parse_relation.h>
#include <parser/parsetree.h>
#include <pgstat.h>
#include <replication/logicalworker.h>
#include <rewrite/rewriteHandler.h>
#include <storage/buf_internals.h>
#include <storage/bufmgr.h>
#include <storage/freespace.h>
#include <storage/ipc.h>
#include <storage/lmgr.h>
#include <storage/predicate.h>
#include <storage/proc.h>
#include <storage/procarray.h>
#include <storage/smgr.h>
#include <tcop/pquery.h>
#include <tcop/utility.h>
#include <utils/acl.h>
#include <utils/array.h>
#include <utils/builtins.h>
#include <utils/date.h>
#include <utils/datetime.h>
#include <utils/expandeddatum.h>
#include <utils/float.h>
#include <utils/fmgroids.h>
#include <utils/guc.h>
#include <utils/inval.h>
#include <utils/jsonb.h>
#include <utils/lsyscache.h>
#include <utils/memutils.h>
#include <utils/partcache.h>
#include <utils/rel.h>
#include <utils/rls.h>
#include <utils/ruleutils.h>
#include <utils/selfuncs.h>
#include <utils/snapmgr.h>
#include <utils/syscache.h>
#include <utils/timestamp.h>
#include <utils/typcache.h>
#include <utils/varlena.h>
// These options need two more -dev packages, and only add fields to Port, which Mimsy never uses.
#undef ENABLE_GSS
#undef USE_OPENSSL
#include <libpq/libpq.h>
#if PG_VERSION_NUM >= 170000
#include <storage/read_stream.h>
#endif
#if PG_VERSION_NUM >= 180000
#include <commands/explain_format.h>
#include <commands/explain_state.h>
#endif
}

#if PG_VERSION_NUM < 150000 || PG_VERSION_NUM >= 190000
#error "Mimsy needs PostgreSQL 15 to 18"
#endif

// Before 16, PostgreSQL's macros do not export what they declare.
#undef PGDLLEXPORT
#define PGDLLEXPORT __attribute__((visibility("default")))

namespace mimsy::compat {

#if PG_VERSION_NUM >= 160000
using FileLocator = RelFileLocator;
using UpdateIndexes = TU_UpdateIndexes;
inline constexpr UpdateIndexes kUpdateNoIndexes = TU_None;
inline constexpr auto kSetNewFile = &TableAmRoutine::relation_set_new_filelocator;
#else
using FileLocator = RelFileNode;
using UpdateIndexes = bool;
inline constexpr UpdateIndexes kUpdateNoIndexes = false;
inline constexpr auto kSetNewFile = &TableAmRoutine::relation_set_new_filenode;
#endif

// How ANALYZE names the next block to sample; InvalidBlockNumber when there is none.
#if PG_VERSION_NUM >= 170000
#define MIMSY_SAMPLE_PARAMETERS ReadStream* stream
#define MIMSY_SAMPLE_BLOCK mimsy::compat::next_sampled_block(stream)
inline BlockNumber next_sampled_block(ReadStream* stream) {
  BufferAccessStrategy strategy = nullptr;
  return read_stream_next_block(stream, &strategy);
}
#else
#define MIMSY_SAMPLE_PARAMETERS BlockNumber block, BufferAccessStrategy
#define MIMSY_SAMPLE_BLOCK block
#endif

inline IndexScanDesc begin_index_scan(Relation heap, Relation index, Snapshot snapshot, int keys) {
#if PG_VERSION_NUM >= 180000
  return index_beginscan(heap, index, snapshot, nullptr, keys, 0);
#else
  return index_beginscan(heap, index, snapshot, keys, 0);
#endif
}

inline TM_Result update_tuple(Relation heap, ItemPointer place, HeapTuple tuple,
                              CommandId command) {
  TM_FailureData failure;
  LockTupleMode mode = LockTupleExclusive;
#if PG_VERSION_NUM >= 160000
  TU_UpdateIndexes indexes = TU_None;
  return heap_update(heap, place, tuple, command, InvalidSnapshot, true, &failure, &mode, &indexes);
#else
  return heap_update(heap, place, tuple, command, InvalidSnapshot, true, &failure, &mode);
#endif
}

// A list of one path key, or NIL if the query has no use for that order.
inline List* order_by(PlannerInfo* planner, Var* column, Oid sort_operator, Relids relation) {
  auto* expression = reinterpret_cast<Expr*>(column);
#if PG_VERSION_NUM >= 160000
  return build_expression_pathkey(planner, expression, sort_operator, relation, false);
#else
  return build_expression_pathkey(planner, expression, nullptr, sort_operator, relation, false);
#endif
}

inline void initialize_parallel_scan(Relation table, ParallelTableScanDesc shared) {
#if PG_VERSION_NUM >= 180000
  shared->phs_locator = table->rd_locator;
#else
  shared->phs_relid = RelationGetRelid(table);
#endif
  shared->phs_syncscan = false;
}

inline bool may_use_schema(Oid schema, Oid role) {
#if PG_VERSION_NUM >= 160000
  return object_aclcheck(NamespaceRelationId, schema, role, ACL_USAGE) == ACLCHECK_OK;
#else
  return pg_namespace_aclcheck(schema, role, ACL_USAGE) == ACLCHECK_OK;
#endif
}

inline void init_recheck(EPQState* recheck, EState* state) {
#if PG_VERSION_NUM >= 160000
  EvalPlanQualInit(recheck, state, nullptr, NIL, -1, NIL);
#else
  EvalPlanQualInit(recheck, state, nullptr, NIL, -1);
#endif
}

// A Var for each column of a range table entry.
inline void list_columns(RangeTblEntry* entry, int index, List** columns) {
#if PG_VERSION_NUM >= 180000
  expandRTE(entry, index, 0, VAR_RETURNING_DEFAULT, -1, false, nullptr, columns);
#else
  expandRTE(entry, index, 0, -1, false, nullptr, columns);
#endif
}

// The number of a relation's file, which changes when the relation is rewritten.
inline Oid file_of(Relation table) {
#if PG_VERSION_NUM >= 160000
  return table->rd_locator.relNumber;
#else
  return table->rd_node.relNode;
#endif
}

// Of the main fork's first segment, from the data directory.
inline const char* path_of(Relation table) {
#if PG_VERSION_NUM >= 180000
  return pstrdup(relpathbackend(table->rd_locator, table->rd_backend, MAIN_FORKNUM).str);
#elif PG_VERSION_NUM >= 160000
  return relpathbackend(table->rd_locator, table->rd_backend, MAIN_FORKNUM);
#else
  return relpathbackend(table->rd_node, table->rd_backend, MAIN_FORKNUM);
#endif
}

// Whether a shared buffer holds that page of a file in this database. It takes no lock.
inline bool holds_page(int buffer_index, Oid file, BlockNumber page) {
  const volatile BufferTag& tag = GetBufferDescriptor(buffer_index)->tag;
#if PG_VERSION_NUM >= 160000
  return tag.blockNum == page && tag.forkNum == MAIN_FORKNUM && tag.relNumber == file &&
         tag.dbOid == MyDatabaseId;
#else
  return tag.blockNum == page && tag.forkNum == MAIN_FORKNUM && tag.rnode.relNode == file &&
         tag.rnode.dbNode == MyDatabaseId;
#endif
}

// Pins the buffer if it still holds the page.
inline bool pin_recent_buffer(Relation table, BlockNumber page, Buffer buffer) {
#if PG_VERSION_NUM >= 160000
  return ReadRecentBuffer(table->rd_locator, MAIN_FORKNUM, page, buffer);
#else
  return ReadRecentBuffer(table->rd_node, MAIN_FORKNUM, page, buffer);
#endif
}

// PostgreSQL 15 and 16 may prune what a snapshot needs, if old_snapshot_threshold is set. The page
// must be locked.
inline void check_snapshot_age([[maybe_unused]] Snapshot snapshot, [[maybe_unused]] Relation heap,
                               [[maybe_unused]] Page page) {
#if PG_VERSION_NUM < 170000
  if (old_snapshot_threshold < 0) return;
  TestForOldSnapshot(
      snapshot == SnapshotAny && ActiveSnapshotSet() ? GetActiveSnapshot() : snapshot, heap, page);
#endif
}

inline RangeTblEntry* range_table_entry(Relation table, LOCKMODE lock) {
  RangeTblEntry* entry = makeNode(RangeTblEntry);
  entry->rtekind = RTE_RELATION;
  entry->relid = RelationGetRelid(table);
  entry->relkind = table->rd_rel->relkind;
  entry->rellockmode = lock;
  return entry;
}

// Checks the privileges for reading these columns as the executor does, which is also how audit
// extensions learn of the read. The columns are numbered as by pull_varattnos().
inline void check_read_privileges(Relation table, Bitmapset* columns) {
  RangeTblEntry* entry = range_table_entry(table, AccessShareLock);
#if PG_VERSION_NUM >= 160000
  List* all = NIL;
  RTEPermissionInfo* permissions = addRTEPermissionInfo(&all, entry);
  permissions->requiredPerms = ACL_SELECT;
  permissions->selectedCols = columns;
  ExecCheckPermissions(lappend(NIL, entry), all, true);
#else
  entry->requiredPerms = ACL_SELECT;
  entry->selectedCols = columns;
  ExecCheckRTPerms(lappend(NIL, entry), true);
#endif
}

inline void count_update(Relation table) {
#if PG_VERSION_NUM >= 160000
  pgstat_count_heap_update(table, false, false);
#else
  pgstat_count_heap_update(table, false);
#endif
}

inline void record_vacuum(Relation table, TransactionId frozen, MultiXactId oldest_multi) {
  const BlockNumber pages = table->rd_rel->relpages;
  const double rows = table->rd_rel->reltuples;
  const auto live = static_cast<PgStat_Counter>(rows > 0 ? rows : 0);
#if PG_VERSION_NUM >= 180000
  vac_update_relstats(table, pages, rows, 0, 0, false, frozen, oldest_multi, nullptr, nullptr,
                      false);
  pgstat_report_vacuum(RelationGetRelid(table), false, live, 0, GetCurrentTimestamp());
#else
  vac_update_relstats(table, pages, rows, 0, false, frozen, oldest_multi, nullptr, nullptr, false);
  pgstat_report_vacuum(RelationGetRelid(table), false, live, 0);
#endif
}

// Prepares fcinfo's result to be a tuplestore with the columns that the caller expects.
inline ReturnSetInfo* materialize(FunctionCallInfo fcinfo) {
  InitMaterializedSRF(fcinfo, MAT_SRF_USE_EXPECTED_DESC);
  return reinterpret_cast<ReturnSetInfo*>(fcinfo->resultinfo);
}

inline void set_range_table(EState* state, List* entries, [[maybe_unused]] List* permissions) {
#if PG_VERSION_NUM >= 180000
  ExecInitRangeTable(state, entries, permissions, bms_add_range(nullptr, 1, list_length(entries)));
#elif PG_VERSION_NUM >= 160000
  ExecInitRangeTable(state, entries, permissions);
#else
  ExecInitRangeTable(state, entries);
#endif
}

// An executor state whose one result relation is `table`.
inline EState* executor_for(Relation table, Bitmapset* updated_columns, ResultRelInfo* result) {
  EState* state = CreateExecutorState();
  RangeTblEntry* entry = range_table_entry(table, RowExclusiveLock);
#if PG_VERSION_NUM >= 160000
  RTEPermissionInfo* permissions = makeNode(RTEPermissionInfo);
  permissions->relid = entry->relid;
  permissions->updatedCols = updated_columns;
  entry->perminfoindex = 1;
  set_range_table(state, lappend(NIL, entry), lappend(NIL, permissions));
#else
  entry->updatedCols = updated_columns;
  set_range_table(state, lappend(NIL, entry), NIL);
#endif
  ExecInitResultRelation(state, result, 1);
  return state;
}

}  // namespace mimsy::compat
