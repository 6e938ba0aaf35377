// A fastarray table's files, size and vacuuming.
#include "mimsy/fastarray/maintenance.h"

#include "mimsy/fastarray/access_method.h"
#include "mimsy/fastarray/pending.h"
#include "mimsy/fastarray/version.h"

namespace mimsy::fastarray {

using postgres::call;
using postgres::entry_point;

namespace {

const TableAmRoutine& heap() { return *GetHeapamTableAmRoutine(); }

// ANALYZE prefetches blocks from the table's own, empty file. That is harmless only within the
// file's first segment, so in a larger store each block stands for several pages.
uint64 pages_per_block(BlockNumber pages) { return pages / RELSEG_SIZE + 1; }

uint64 blocks_for(BlockNumber pages) {
  return (pages + pages_per_block(pages) - 1) / pages_per_block(pages);
}

BlockNumber pages_of(Relation table) {
  return table->rd_rel->reltoastrelid == InvalidOid ? 0 : Store(table, AccessShareLock).pages();
}

// Only ANALYZE is told a size, as it needs blocks to choose among. Any other caller, such as
// pg_prewarm, would try to read them from the empty file. ANALYZE is recognised by its lock, or by
// its progress report when it samples a partition, on which it does not hold that lock.
uint64 size_of(Relation table, ForkNumber fork) {
  const bool is_for_analyze = CheckRelationLockedByMe(table, ShareUpdateExclusiveLock, false) ||
                              MyBEEntry->st_progress_command == PROGRESS_COMMAND_ANALYZE;
  return fork == MAIN_FORKNUM && is_for_analyze ? blocks_for(pages_of(table)) * BLCKSZ : 0;
}

void estimate_size(Relation table, int32* /*widths*/, BlockNumber* pages, double* rows,
                   double* all_visible) {
  const FormData_pg_class& statistics = *table->rd_rel;
  *pages = pages_of(table);
  *all_visible = 0;
  if (statistics.reltuples > 0 && statistics.relpages > 0) {
    *rows = static_cast<double>(blocks_for(*pages)) * statistics.reltuples / statistics.relpages;
  } else {
    constexpr double kTypicalCellBytes = 2;
    *rows = *pages * (BLCKSZ / (kTypicalCellBytes * statistics.relnatts));
  }
}

// The table gets a real relfrozenxid, as a heap does, because VACUUM FULL hands it on to the store.
void set_new_file(Relation table, const compat::FileLocator* file, char persistence,
                  TransactionId* frozen, MultiXactId* oldest_multi) {
  const Layout checked(RelationGetDescr(table));
  write_pending(RelationGetRelid(table));
  call([&] { (heap().*compat::kSetNewFile)(table, file, persistence, frozen, oldest_multi); });
}

void truncate_now(Relation table) {
  write_pending(RelationGetRelid(table));
  call([&] { heap().relation_nontransactional_truncate(table); });
}

// The table holds no transaction ids, and PostgreSQL vacuums the store as it does any TOAST
// relation. But VACUUM FULL freezes the store up to the table's relfrozenxid, so the table's value
// is kept equal to the store's.
void vacuum_table(Relation table, VacuumParams* options, BufferAccessStrategy strategy) {
  // Vacuum the store now: PostgreSQL does so after the table, too late to advance relfrozenxid.
  const bool is_automatic = MyBackendType == B_AUTOVAC_WORKER;
  const postgres::OpenRelation store(table->rd_rel->reltoastrelid, AccessShareLock);
  call([&] {
    if ((is_automatic || (options->options & VACOPT_PROCESS_TOAST) != 0) &&
        ConditionalLockRelation(store, ShareUpdateExclusiveLock)) {
      VacuumParams for_store = *options;
      const auto* own = reinterpret_cast<const StdRdOptions*>(store->rd_options);
      if (own != nullptr && !own->vacuum_truncate) for_store.truncate = VACOPTVALUE_DISABLED;
      table_relation_vacuum(store, &for_store, strategy);
      CommandCounterIncrement();
    }
    compat::record_vacuum(table, store->rd_rel->relfrozenxid, store->rd_rel->relminmxid);
  });
}

// VACUUM FULL assumes that it has written every column into every row, and clears attmissingval.
// But runs are copied unchanged, so each column's missing value is put back before the commit.
struct MissingValue {
  Oid table;
  std::string column;
  std::string array;
};
std::vector<MissingValue> missing_values;

void remember_missing_values(Relation table) {
  for (const Column& column : Layout(RelationGetDescr(table)).columns) {
    if (!column.missing) continue;
    missing_values.push_back({RelationGetRelid(table), postgres::column_name(table, column.number),
                              column.cell_type() == CellType::kFloat
                                  ? fmt::format("{{{}}}", std::bit_cast<double>(*column.missing))
                                  : fmt::format("{{{}}}", static_cast<int64_t>(*column.missing))});
  }
}

void restore_missing_values(XactEvent event, void* /*argument*/) {
  for (MissingValue& value : std::exchange(missing_values, {})) {
    if (event != XACT_EVENT_PRE_COMMIT) return;
    call([&] {
      CommandCounterIncrement();
      SetAttrMissing(value.table, value.column.data(), value.array.data());
    });
  }
}

// VACUUM FULL copies the store as a heap, so that old snapshots still find their versions.
void copy_table(Relation from, Relation to, Relation /*index*/, bool /*sort*/, TransactionId oldest,
                TransactionId* frozen, MultiXactId* oldest_multi, double* rows, double* removed,
                double* recently_dead) {
  remember_missing_values(from);
  const StoreId target = lock_store(to, AccessExclusiveLock);
  {
    const postgres::OpenRelation old_store(from->rd_rel->reltoastrelid, AccessExclusiveLock);
    const postgres::OpenRelation new_store(target.heap, NoLock);
    // In a table written by Mimsy 0.1.0, relfrozenxid may be ahead of the store's. Freezing up to
    // it would treat a deletion that some snapshot cannot yet see as if it had been rolled back.
    if (TransactionIdPrecedes(oldest, *frozen)) *frozen = old_store->rd_rel->relfrozenxid;
    double pieces = 0;
    call([&] {
      heap().relation_copy_for_cluster(old_store, new_store, nullptr, false, oldest, frozen,
                                       oldest_multi, &pieces, removed, recently_dead);
    });
  }
  // Index every piece here. REINDEX would leave out old versions, as it knows the relation is new.
  Store store(target);
  for (BlockNumber page = 0, pages = store.pages(); page < pages; ++page) {
    postgres::check_for_interrupts();
    for (const ItemPointerData place : store.places_in(page)) {
      if (const auto piece = store.fetch(place, SnapshotAny)) store.index(piece->key, place);
    }
  }
  renew_version(store, call([] { return GetCurrentCommandId(true); }));
  *rows = from->rd_rel->reltuples;
}

}  // namespace

std::pair<BlockNumber, BlockNumber> pages_of_block(const Store& store, BlockNumber block) {
  const BlockNumber pages = store.pages();
  const auto start = [&](uint64 index) {
    return static_cast<BlockNumber>(std::min<uint64>(index * pages_per_block(pages), pages));
  };
  return {start(block), start(uint64{block} + 1)};
}

void install_maintenance_hook() {
  RegisterXactCallback(entry_point<restore_missing_values>, nullptr);
}

void add_maintenance_callbacks(TableAmRoutine& routine) {
  routine.*compat::kSetNewFile = entry_point<set_new_file>;
  routine.relation_nontransactional_truncate = entry_point<truncate_now>;
  routine.relation_copy_data = heap().relation_copy_data;
  routine.relation_copy_for_cluster = entry_point<copy_table>;
  routine.relation_vacuum = entry_point<vacuum_table>;
  routine.relation_size = entry_point<size_of>;
  routine.relation_estimate_size = entry_point<estimate_size>;
  routine.relation_needs_toast_table = [](Relation) { return true; };
  routine.relation_toast_am = [](Relation) -> Oid { return HEAP_TABLE_AM_OID; };
}

}  // namespace mimsy::fastarray
