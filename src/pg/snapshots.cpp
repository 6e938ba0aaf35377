// Snapshots that are older than the tables that they are used on.
#include "mimsy/pg/snapshots.h"

#include "mimsy/pg/relation.h"

namespace mimsy::postgres {
namespace {

// The relation's relfilenode as the snapshot sees it, if at all. A null snapshot sees the latest.
std::optional<Oid> file_seen_by(Snapshot snapshot, Oid relation) {
  const auto row =
      catalog_row<FormData_pg_class>(RelationRelationId, ClassOidIndexId, relation, snapshot);
  return row.oid != InvalidOid ? std::optional(row.relfilenode) : std::nullopt;
}

}  // namespace

StaleSnapshot::StaleSnapshot(std::string_view what)
    : Error(sqlstate::kConflict, "{} was replaced after this statement's snapshot was taken",
            what) {
  hint = "Retry the transaction.";
}

Snapshot active_snapshot() {
  if (!ActiveSnapshotSet()) throw Error(sqlstate::kWrongState, "cannot read without a snapshot");
  return GetActiveSnapshot();
}

bool may_read_from_memory(Snapshot snapshot) {
  // Before version 17, this setting lets a vacuum remove rows that a snapshot still sees.
  static const bool can_expire = call([] {
    const char* minutes = GetConfigOption("old_snapshot_threshold", true, false);
    return minutes != nullptr && minutes[0] != '-';
  });
  return !can_expire && snapshot->snapshot_type == SNAPSHOT_MVCC && !IsolationIsSerializable();
}

bool sees_catalog_row(Snapshot snapshot, SysCacheIdentifier catalog, Oid object) {
  return call([&] {
    HeapTuple row = SearchSysCache1(catalog, ObjectIdGetDatum(object));
    if (row == nullptr) return false;
    const TransactionId writer = HeapTupleHeaderGetXmin(row->t_data);
    ReleaseSysCache(row);
    return TransactionIdIsCurrentTransactionId(writer) || !XidInMVCCSnapshot(writer, snapshot);
  });
}

bool is_replaced_since(Snapshot snapshot, Oid relation) {
  return !sees_catalog_row(snapshot, RELOID, relation) &&
         file_seen_by(snapshot, relation) != file_seen_by(nullptr, relation);
}

void require_current(Oid relation) {
  if (!is_replaced_since(GetActiveSnapshot(), relation)) return;
  const char* name = call([&] { return get_rel_name(relation); });
  if (name == nullptr) throw StaleSnapshot("a table");
  // Above READ COMMITTED, plain SQL keeps its first snapshot too.
  if (!IsolationUsesXactSnapshot()) throw StaleSnapshot(fmt::format("table \"{}\"", name));
}

void retry_while_stale(const std::function<void()>& action) {
  constexpr int kMostAttempts = 8;
  for (int attempt = 1;; ++attempt) {
    const UsingSnapshot snapshot(attempt == 1 ? GetActiveSnapshot() : fresh_snapshot());
    try {
      return action();
    } catch (const StaleSnapshot&) {
      if (attempt == kMostAttempts || IsInParallelMode()) throw;
    }
  }
}

UsingSnapshot::UsingSnapshot(Snapshot snapshot) {
  call([&] { PushActiveSnapshot(snapshot); });
}

UsingSnapshot::~UsingSnapshot() {
  if (!unwinding()) PopActiveSnapshot();
}

Snapshot fresh_snapshot() {
  return call([] {
    CommandCounterIncrement();
    return GetTransactionSnapshot();
  });
}

}  // namespace mimsy::postgres
