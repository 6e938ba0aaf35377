// The scans that the access method itself is asked for: by COPY, ALTER TABLE, ANALYZE and the like.
#include "mimsy/fastarray/access_method.h"
#include "mimsy/fastarray/maintenance.h"
#include "mimsy/fastarray/pending.h"
#include "mimsy/fastarray/row_id.h"
#include "mimsy/fastarray/row_scan.h"

namespace mimsy::fastarray {

using postgres::call;
using postgres::entry_point;

namespace {

struct SharedScan {
  ParallelTableScanDescData base;
  pg_atomic_uint64 next_symbol;
};

class TableScan : public TableScanDescData {
 public:
  explicit TableScan(MemoryContext context) : TableScanDescData{}, context_(context) {}

  MemoryContext context() const { return context_; }

  void restart() {
    rows_.reset();
    sampled_.clear();
    next_page_ = 0;
    rows_passed_.reset();
  }

  bool next_row(int step, TupleTableSlot* slot) {
    if (!rows_) {
      auto* shared = reinterpret_cast<SharedScan*>(rs_parallel);
      open(slot, rs_snapshot);
      rows_->start(rows_->all_symbols(), {}, 1, shared == nullptr ? nullptr : &shared->next_symbol);
    }
    return rows_->next(step, slot);
  }

  // Adds to the sample the runs whose first piece lies in pages [first, second).
  void sample(std::pair<BlockNumber, BlockNumber> pages, Snapshot snapshot) {
    Store store(rs_rd, AccessShareLock);
    for (BlockNumber page = pages.first; page < pages.second; ++page) {
      for (const ItemPointerData place : store.places_in(page)) {
        if (auto run = run_at(store, place, snapshot)) sampled_.push_back(std::move(*run));
      }
    }
  }

  // For TABLESAMPLE, whose method chooses pages and then rows.
  bool choose_page(SampleScanState* method) {
    const BlockNumber pages = Store(rs_rd, AccessShareLock).pages();
    const auto choose = method->tsmroutine->NextSampleBlock;
    const BlockNumber page = choose == nullptr || pages == 0
                                 ? next_page_++
                                 : call([&] { return choose(method, pages); });
    if (page >= pages) return false;
    sample({page, page + 1}, rs_snapshot);
    return true;
  }

  bool choose_row(SampleScanState* method, TupleTableSlot* slot) {
    if (!rows_) open(slot, rs_snapshot);
    while (!sampled_.empty()) {
      const Run& run = sampled_.back();
      if (!rows_passed_) {
        rows_->start_on_run(run);
        rows_passed_ = 0;
      }
      // The method chooses by block and offset, so each run is shown to it as a distinct block.
      const ItemPointerData place = run.place();
      const BlockNumber block =
          ItemPointerGetBlockNumber(&place) * MaxHeapTuplesPerPage + place.ip_posid;
      const OffsetNumber chosen =
          call([&] { return method->tsmroutine->NextSampleTuple(method, block, run.size()); });
      bool exists = false;
      for (; *rows_passed_ < chosen; ++*rows_passed_) exists = rows_->next(1, slot);
      if (exists) return true;
      if (chosen != InvalidOffsetNumber) continue;
      sampled_.pop_back();
      rows_passed_.reset();
    }
    return false;
  }

  // For ANALYZE, which takes every row of the sampled runs.
  bool next_sampled_row(TupleTableSlot* slot) {
    if (!rows_) open(slot, GetActiveSnapshot());
    for (; !rows_->next(1, slot); sampled_.pop_back()) {
      if (sampled_.empty()) return false;
      rows_->start_on_run(sampled_.back());
    }
    return true;
  }

 private:
  // While ALTER TABLE rewrites a table, only the slot still describes the stored columns.
  void open(TupleTableSlot* slot, Snapshot snapshot) {
    rows_.emplace(rs_rd, snapshot, Layout(slot->tts_tupleDescriptor));
  }

  MemoryContext context_;
  std::optional<RowScan> rows_;
  std::vector<Run> sampled_;
  BlockNumber next_page_ = 0;
  std::optional<size_t> rows_passed_;  // the rows read from sampled_.back(), once it is started
};

TableScan& scan_of(TableScanDesc scan) { return *static_cast<TableScan*>(scan); }

TableScanDesc begin(Relation table, Snapshot snapshot, int key_count, ScanKey /*keys*/,
                    ParallelTableScanDesc shared, uint32 flags) {
  if (key_count != 0) throw Error(sqlstate::kUnsupported, "fastarray scans take no scan keys");
  if (snapshot != nullptr) write_pending_for(snapshot, RelationGetRelid(table));
  // A subscription seeks its row with a dirty snapshot, which would see a writer's unfinished runs.
  if (snapshot != nullptr && snapshot->snapshot_type == SNAPSHOT_DIRTY) wait_for_writer_lock(table);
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
  const auto pages = pages_of_block(Store(scan->rs_rd, AccessShareLock), sampled);
  scan_of(scan).sample(pages, GetActiveSnapshot());
  return true;
}

bool sample_row(TableScanDesc scan, TransactionId /*oldest*/, double* live, double* /*dead*/,
                TupleTableSlot* slot) {
  if (!scan_of(scan).next_sampled_row(slot)) return false;
  *live += 1;
  return true;
}

bool choose_page(TableScanDesc scan, SampleScanState* method) {
  return scan_of(scan).choose_page(method);
}

bool choose_row(TableScanDesc scan, SampleScanState* method, TupleTableSlot* slot) {
  return scan_of(scan).choose_row(method, slot);
}

Size initialize_shared(Relation table, ParallelTableScanDesc shared) {
  compat::initialize_parallel_scan(table, shared);
  pg_atomic_init_u64(&reinterpret_cast<SharedScan*>(shared)->next_symbol, 0);
  return sizeof(SharedScan);
}

bool is_possible_id(TableScanDesc scan, ItemPointer id) {
  ItemPointerData place = run_place(*id);
  return ItemPointerGetBlockNumber(&place) < Store(scan->rs_rd, AccessShareLock).pages();
}

void find_latest_id(TableScanDesc scan, ItemPointer id) {
  *id = follow_row(scan->rs_rd, *id, scan->rs_snapshot);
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
  routine.scan_sample_next_block = entry_point<choose_page>;
  routine.scan_sample_next_tuple = entry_point<choose_row>;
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
