// What a fastarray row's ctid means, and fetching rows by it.
#include "mimsy/fastarray/row_id.h"

#include <set>

#include "mimsy/fastarray/changes.h"
#include "mimsy/fastarray/pending.h"
#include "mimsy/fastarray/run_columns.h"
#include "mimsy/fastarray/runs.h"
#include "mimsy/pg/datums.h"

namespace mimsy::fastarray {

using postgres::call;

namespace {

constexpr int kRowBits = 13;
constexpr int kItemBits = 9;
constexpr uint64_t kMostPages = uint64_t{1} << (48 - kRowBits - kItemBits);
static_assert(packing::kMostRunRows < 1 << kRowBits && MaxHeapTuplesPerPage < 1 << kItemBits);

struct Parts {
  uint64_t page;
  uint64_t item;
  uint64_t row;
};

ItemPointerData join(Parts parts) {
  if (parts.page >= kMostPages) throw Error(sqlstate::kLimit, "a fastarray table is over 512 GB");
  const uint64_t bits = (parts.page << kItemBits | parts.item) << kRowBits | (parts.row + 1);
  ItemPointerData id;
  ItemPointerSet(&id, static_cast<BlockNumber>(bits >> 16), static_cast<OffsetNumber>(bits));
  return id;
}

Parts split(ItemPointerData id) {
  const uint64_t bits = uint64_t{ItemPointerGetBlockNumberNoCheck(&id)} << 16 | id.ip_posid;
  return {bits >> (kRowBits + kItemBits), (bits >> kRowBits) % (1 << kItemBits),
          bits % (1 << kRowBits) - 1};
}

// Copies of new rows for AFTER triggers, in TopTransactionContext. Numbered from 1; 0 is no copy.
std::vector<HeapTuple> kept_rows;

std::set<Oid> tables_with_freed_keys;

// UPDATE fetches neighbouring rows one at a time, so the last block that was unpacked is kept.
struct Unpacked {
  Oid table = InvalidOid;
  Run run;
  size_t begin = 0;
  std::optional<Layout> layout;
  Rows rows;
} unpacked;

StoredRow row_of(Relation table, Store& store, size_t row) {
  const size_t begin = row / packing::kBlockCells * packing::kBlockCells;
  if (unpacked.table != RelationGetRelid(table) || unpacked.begin != begin) {
    unpacked.table = InvalidOid;
    unpacked.layout.emplace(RelationGetDescr(table));
    unpacked.rows = read_rows(store, *unpacked.layout, unpacked.run, begin,
                              std::min(begin + packing::kBlockCells, unpacked.run.size()));
    unpacked.begin = begin;
    unpacked.table = RelationGetRelid(table);
  }
  return {&unpacked.run, &*unpacked.layout, &unpacked.rows, row - begin,
          row_id(unpacked.run.place(), row)};
}

// Makes `run` the cached run. The unpacked rows stay valid if its stamp is the same.
void remember(Run run) {
  if (run.stamp != unpacked.run.stamp) unpacked.table = InvalidOid;
  unpacked.run = std::move(run);
}

bool is_remembered(Relation table, ItemPointerData place, const Piece& piece) {
  return unpacked.table == RelationGetRelid(table) && piece.stamp == unpacked.run.stamp &&
         same_place(place, unpacked.run.place());
}

std::optional<StoredRow> find_by_key(Relation table, std::string_view symbol, Day day,
                                     Snapshot snapshot) {
  Store store(table, AccessShareLock);
  const std::vector<Run> runs = find_runs(store, symbol, {day, day}, snapshot);
  const std::vector<Segment> found = segments_of(runs, {day, day});
  if (found.empty()) return {};
  remember(*found.front().run);
  return row_of(table, store, found.front().begin);
}

// postgres_fdw reads the ctids of the rows to change, and then sends a statement for each. So a
// ctid must go on naming its row when the same transaction replaces the run to change another row.
std::optional<StoredRow> find_row_moved_by_us(Relation table, ItemPointerData id,
                                              Snapshot snapshot) {
  const TransactionId deleter =
      Store(table, AccessShareLock).fetch(run_place(id), SnapshotAny).value_or(Piece{}).deleter;
  if (!TransactionIdIsCurrentTransactionId(deleter)) return {};
  const std::optional<StoredRow> old = find_row(table, id, SnapshotAny);
  return old ? find_moved_row(table, *old, snapshot) : std::nullopt;
}

bool fetch_kept_row(Relation table, Parts parts, TupleTableSlot* slot) {
  const uint64_t number = parts.page * packing::kMostRunRows + parts.row;
  if (number == 0 || number > kept_rows.size()) return false;
  HeapTuple tuple = kept_rows[number - 1];
  if (tuple->t_tableOid != RelationGetRelid(table)) return false;
  call([&] { ExecForceStoreHeapTuple(tuple, slot, false); });
  return true;
}

}  // namespace

ItemPointerData row_id(ItemPointerData run, size_t row) {
  return join({ItemPointerGetBlockNumber(&run), ItemPointerGetOffsetNumber(&run), row});
}

ItemPointerData run_place(ItemPointerData id) {
  const Parts parts = split(id);
  if (parts.item == 0) {
    throw Error(sqlstate::kUnsupported,
                "a fastarray row cannot be found by the ctid that it had when it was written")
        .with_hint("Use its symbol and date.");
  }
  ItemPointerData place;
  ItemPointerSet(&place, parts.page, parts.item);
  return place;
}

void assign_row_id(Relation table, TupleTableSlot* slot) {
  const TriggerDesc* triggers = table->trigdesc;
  size_t number = 0;
  if (triggers != nullptr && (triggers->trig_insert_after_row || triggers->trig_update_after_row)) {
    const postgres::InContext context(TopTransactionContext);
    kept_rows.push_back(call([&] { return ExecCopySlotHeapTuple(slot); }));
    kept_rows.back()->t_tableOid = RelationGetRelid(table);
    number = kept_rows.size();
  }
  slot->tts_tid = join({number / packing::kMostRunRows, 0, number % packing::kMostRunRows});
  slot->tts_tableOid = RelationGetRelid(table);
}

void StoredRow::store_in(TupleTableSlot* slot) const {
  const Datum name = postgres::text_datum(symbol());
  layout->fill(slot, name, *rows, index);
  call([&] {
    ExecMaterializeSlot(slot);
    pfree(DatumGetPointer(name));
  });
  slot->tts_tid = id;
}

std::optional<StoredRow> find_row(Relation table, ItemPointerData id, Snapshot snapshot) {
  const Parts parts = split(id);
  if (parts.item == 0) return {};
  Store store(table, AccessShareLock);
  const ItemPointerData place = run_place(id);
  const std::optional<Piece> piece = store.fetch(place, snapshot);
  if (!piece) return {};
  if (!is_remembered(table, place, *piece)) {
    std::optional<Run> run = run_at(store, place, snapshot);
    if (!run) return {};
    remember(std::move(*run));
  }
  if (parts.row >= unpacked.run.size()) return {};
  if (snapshot != SnapshotAny && !unpacked.run.is_patch()) {
    const std::optional<Run> patch = find_patch(store, unpacked.run.symbol, snapshot);
    if (patch && patch->hides(unpacked.run.days().at(parts.row))) return {};
  }
  return row_of(table, store, parts.row);
}

std::optional<StoredRow> find_moved_row(Relation table, const StoredRow& old, Snapshot snapshot) {
  const std::vector<uint64_t> words(old.words().begin(), old.words().end());
  const std::optional<StoredRow> row = find_by_key(table, old.symbol(), old.day(), snapshot);
  return row && std::ranges::equal(row->words(), words) ? row : std::nullopt;
}

ItemPointerData follow_row(Relation table, ItemPointerData id, Snapshot snapshot) {
  const std::optional<StoredRow> old = find_row(table, id, SnapshotAny);
  if (!old) return id;
  const std::pair key{old->symbol(), old->day()};
  if (const std::optional<StoredRow> same = find_moved_row(table, *old, snapshot)) return same->id;
  const TransactionId replacer = replacer_of(table, id);
  if (!call([&] { return TransactionIdIsCurrentTransactionId(replacer); })) throw_conflict();
  const std::optional<StoredRow> updated = find_by_key(table, key.first, key.second, snapshot);
  if (updated && !tables_with_freed_keys.contains(table->rd_id)) return updated->id;
  throw Error(sqlstate::kWrongState, "the cursor's row has changed since it was fetched")
      .with_detail(
          "This transaction has deleted rows or changed their keys, so the row cannot be "
          "followed.");
}

void note_freed_key(Relation table) { tables_with_freed_keys.insert(table->rd_id); }

TransactionId replacer_of(Relation table, ItemPointerData id) {
  Store store(table, AccessShareLock);
  const ItemPointerData place = run_place(id);
  if (const std::optional<Piece> piece = store.fetch(place, SnapshotSelf)) {
    const Run patch = find_patch(store, piece->key.owner, SnapshotSelf).value();
    return store.fetch(patch.place(), SnapshotAny).value().inserter;
  }
  return store.fetch(place, SnapshotAny).value().deleter;
}

bool fetch_row(Relation table, ItemPointer id, Snapshot snapshot, TupleTableSlot* slot) {
  const ItemPointerData wanted = *id;
  if (const Parts parts = split(wanted); parts.item == 0) {
    if (snapshot->snapshot_type != SNAPSHOT_ANY || !fetch_kept_row(table, parts, slot)) {
      return false;
    }
  } else {
    if (snapshot->snapshot_type != SNAPSHOT_ANY) write_pending_for(snapshot, table->rd_id);
    std::optional<StoredRow> row = find_row(table, wanted, snapshot);
    if (!row) row = find_row_moved_by_us(table, wanted, snapshot);
    if (!row) return false;
    row->store_in(slot);
  }
  slot->tts_tid = wanted;
  slot->tts_tableOid = RelationGetRelid(table);
  return true;
}

void install_row_id_hooks() {
  CacheRegisterRelcacheCallback([](Datum, Oid) { unpacked.table = InvalidOid; }, 0);
  RegisterXactCallback(
      [](XactEvent event, void*) {
        if (!postgres::is_end(event)) return;
        kept_rows = std::vector<HeapTuple>();
        tables_with_freed_keys.clear();
        unpacked.table = InvalidOid;
      },
      nullptr);
}

}  // namespace mimsy::fastarray
