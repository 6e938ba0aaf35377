// Scans of a fastarray table: sequential, parallel, and ANALYZE's.
#include <algorithm>

#include "mimsy/fastarray/access_method.h"
#include "mimsy/fastarray/maintenance.h"
#include "mimsy/fastarray/pending.h"
#include "mimsy/fastarray/row_id.h"

namespace mimsy::fastarray {

using postgres::call;
using postgres::entry_point;

namespace {

// Every process lists the same symbols, and claims them one at a time.
struct SharedScan {
  ParallelTableScanDescData base;
  pg_atomic_uint64 next_symbol;
};

// Moves an index by `step`, and tells whether it is still in [0, size). It stops just outside, so
// that a scan can turn round there.
bool advance(ptrdiff_t& index, int step, size_t size) {
  index = std::clamp<ptrdiff_t>(index + step, -1, static_cast<ptrdiff_t>(size));
  return index >= 0 && std::cmp_less(index, size);
}

// Holds no buffer or relation between calls: the snapshot keeps the pieces that it has found.
class TableScan : public TableScanDescData {
 public:
  explicit TableScan(MemoryContext context) : TableScanDescData{}, context_(context) {}

  MemoryContext context() const { return context_; }

  void restart() {
    symbol_ = -1;
    set_runs({}, 1);
  }

  bool next_row(int step, TupleTableSlot* slot) {
    while (!next_in_runs(step, slot)) {
      if (!next_symbol(step)) return false;
    }
    pgstat_count_heap_getnext(rs_rd);
    return true;
  }

  // ANALYZE takes the runs that start in the pages for which its block stands.
  void sample(BlockNumber block) {
    Store store(rs_rd, AccessShareLock);
    const auto [begin, end] = pages_of_block(store, block);
    std::vector<Run> runs;
    for (BlockNumber page = begin; page < end; ++page) {
      for (const ItemPointerData place : store.places_in(page)) {
        if (auto run = run_at(store, place, GetActiveSnapshot())) runs.push_back(std::move(*run));
      }
    }
    set_runs(std::move(runs), 1);
  }

  bool next_in_runs(int step, TupleTableSlot* slot) {
    if (!advance(row_, step, row_count_)) {
      ExecClearTuple(slot);
      if (!advance(run_, step, runs_.size())) {
        row_count_ = 0;
        return false;
      }
      unpack_run(slot);
      row_ = step > 0 ? 0 : static_cast<ptrdiff_t>(row_count_) - 1;
    }
    layout_->fill(slot, PointerGetDatum(symbol_text_.data()), rows_, row_);
    slot->tts_tid = row_id(runs_[run_].place(), row_);
    slot->tts_tableOid = RelationGetRelid(rs_rd);
    return true;
  }

 private:
  void set_runs(std::vector<Run> runs, int step) {
    runs_ = std::move(runs);
    run_ = step > 0 ? -1 : std::ssize(runs_);
    row_count_ = 0;
  }

  bool next_symbol(int step) {
    Store store(rs_rd, AccessShareLock);
    if (!symbols_) symbols_ = list_symbols(store, rs_snapshot);
    if (auto* shared = reinterpret_cast<SharedScan*>(rs_parallel)) {
      symbol_ = static_cast<ptrdiff_t>(pg_atomic_fetch_add_u64(&shared->next_symbol, 1)) - 1;
    }
    const bool found = advance(symbol_, step, symbols_->size());
    set_runs(
        found ? find_runs(store, (*symbols_)[symbol_].id, {}, rs_snapshot) : std::vector<Run>(),
        step);
    return found;
  }

  void unpack_run(TupleTableSlot* slot) {
    // While ALTER TABLE rewrites a table, only the slot still describes the stored columns.
    if (!layout_) layout_.emplace(slot->tts_tupleDescriptor);
    const Run& run = runs_[run_];
    Store store(rs_rd, AccessShareLock);
    rows_ = read_rows(store, *layout_, run, 0, run.size());
    row_count_ = run.size();
    symbol_text_.assign(VARHDRSZ, std::byte{});
    packing::append_bytes(symbol_text_, std::as_bytes(std::span(run.header.symbol)));
    SET_VARSIZE(symbol_text_.data(), symbol_text_.size());
  }

  MemoryContext context_;
  std::optional<Layout> layout_;
  std::optional<std::vector<Symbol>> symbols_;
  std::vector<Run> runs_;
  Rows rows_;
  size_t row_count_ = 0;
  packing::Bytes symbol_text_;
  ptrdiff_t symbol_ = -1;
  ptrdiff_t run_ = -1;
  ptrdiff_t row_ = -1;
};

TableScan& scan_of(TableScanDesc scan) { return *static_cast<TableScan*>(scan); }

TableScanDesc begin(Relation table, Snapshot snapshot, int key_count, ScanKey /*keys*/,
                    ParallelTableScanDesc shared, uint32 flags) {
  if (key_count != 0) throw Error(sqlstate::kUnsupported, "fastarray scans take no scan keys");
  if (snapshot != nullptr) write_pending_for(snapshot, RelationGetRelid(table));
  MemoryContext context = call([] {
    return AllocSetContextCreate(CurrentMemoryContext, "fastarray scan", ALLOCSET_SMALL_SIZES);
  });
  auto* scan = postgres::make_in<TableScan>(context, context);
  scan->rs_rd = table;
  scan->rs_snapshot = snapshot;
  scan->rs_flags = flags;
  scan->rs_parallel = shared;
  if ((flags & SO_TYPE_SEQSCAN) != 0) call([&] { pgstat_count_heap_scan(table); });
  return scan;
}

void end(TableScanDesc scan) {
  if ((scan->rs_flags & SO_TEMP_SNAPSHOT) != 0) UnregisterSnapshot(scan->rs_snapshot);
  MemoryContextDelete(scan_of(scan).context());
}

void rescan(TableScanDesc scan, ScanKey /*keys*/, bool /*set_params*/, bool /*strategy*/,
            bool /*sync*/, bool /*page_mode*/) {
  scan_of(scan).restart();
}

bool next_slot(TableScanDesc scan, ScanDirection direction, TupleTableSlot* slot) {
  return scan_of(scan).next_row(ScanDirectionIsBackward(direction) ? -1 : 1, slot);
}

bool sample_block(TableScanDesc scan, MIMSY_SAMPLE_PARAMETERS) {
  const BlockNumber sampled = call([&] { return MIMSY_SAMPLE_BLOCK; });
  if (sampled == InvalidBlockNumber) return false;
  scan_of(scan).sample(sampled);
  return true;
}

bool sample_row(TableScanDesc scan, TransactionId /*oldest*/, double* live, double* /*dead*/,
                TupleTableSlot* slot) {
  if (!scan_of(scan).next_in_runs(1, slot)) return false;
  *live += 1;
  return true;
}

Size initialize_shared(Relation table, ParallelTableScanDesc shared) {
  compat::initialize_parallel_scan(table, shared);
  pg_atomic_init_u64(&reinterpret_cast<SharedScan*>(shared)->next_symbol, 0);
  return sizeof(SharedScan);
}

bool is_possible_id(TableScanDesc scan, ItemPointer id) {
  ItemPointerData place = run_place(*id);
  return ItemPointerIsValid(&place) &&
         ItemPointerGetBlockNumber(&place) < Store(scan->rs_rd, AccessShareLock).pages();
}

// For WHERE CURRENT OF: the row may have moved since the cursor read it.
void find_latest_id(TableScanDesc scan, ItemPointer id) {
  const std::optional<StoredRow> old = find_row(scan->rs_rd, *id, SnapshotAny);
  if (!old) return;
  const std::optional<StoredRow> row = find_moved_row(scan->rs_rd, *old, scan->rs_snapshot);
  if (!row) throw Error(sqlstate::kConflict, "the cursor's row has changed since it was fetched");
  *id = row->id;
}

bool is_visible(Relation table, TupleTableSlot* slot, Snapshot snapshot) {
  return find_row(table, slot->tts_tid, snapshot).has_value();
}

}  // namespace

void add_scan_callbacks(TableAmRoutine& routine) {
  routine.scan_begin = entry_point<begin>;
  routine.scan_end = end;
  routine.scan_rescan = entry_point<rescan>;
  routine.scan_getnextslot = entry_point<next_slot>;
  routine.scan_analyze_next_block = entry_point<sample_block>;
  routine.scan_analyze_next_tuple = entry_point<sample_row>;
  routine.parallelscan_estimate = [](Relation) { return sizeof(SharedScan); };
  routine.parallelscan_initialize = initialize_shared;
  routine.parallelscan_reinitialize = [](Relation, ParallelTableScanDesc shared) {
    pg_atomic_write_u64(&reinterpret_cast<SharedScan*>(shared)->next_symbol, 0);
  };
  routine.tuple_fetch_row_version = entry_point<fetch_row>;
  routine.tuple_tid_valid = entry_point<is_possible_id>;
  routine.tuple_get_latest_tid = entry_point<find_latest_id>;
  routine.tuple_satisfies_snapshot = entry_point<is_visible>;
}

}  // namespace mimsy::fastarray
