// Where a fastarray table keeps its bytes.
#include "mimsy/fastarray/store.h"

#include <array>
#include "mimsy/pg/snapshots.h"
#include "mimsy/prefetch.h"

namespace mimsy::fastarray {

using postgres::call;

namespace {

Piece read_piece(const HeapTupleData& tuple) {
  packing::ByteReader in({reinterpret_cast<const std::byte*>(tuple.t_data), tuple.t_len});
  in.take(tuple.t_data->t_hoff);
  const PieceKey key{in.number<uint32_t>(), in.number<int32_t>()};
  in.take(VARHDRSZ);
  const auto stamp = in.number<uint64_t>();
  return {key,
          stamp,
          in.rest(),
          tuple.t_self,
          HeapTupleHeaderGetRawXmin(tuple.t_data),
          HeapTupleHeaderGetRawXmax(tuple.t_data)};
}

HeapTuple form_piece(Relation heap, PieceKey key, uint64_t stamp, packing::ByteView bytes) {
  packing::Bytes data(VARHDRSZ);
  packing::append_number(data, stamp);
  packing::append_bytes(data, bytes);
  SET_VARSIZE(data.data(), data.size());
  std::array values{ObjectIdGetDatum(key.owner), Int32GetDatum(key.key),
                    PointerGetDatum(data.data())};
  std::array nulls{false, false, false};
  return call([&] { return heap_form_tuple(RelationGetDescr(heap), values.data(), nulls.data()); });
}

// The shared buffer in which the page was last seen, or InvalidBuffer. A search of PostgreSQL's
// buffer mapping table would wait for memory several times. The answer can be out of date.
Buffer& slot_for(Relation heap, BlockNumber page) {
  static std::array<Buffer, size_t{1} << 16> buffers;
  return buffers[(page + heap->rd_id * 7919) % buffers.size()];
}

Buffer& last_buffer(Relation heap, BlockNumber page) {
  Buffer& buffer = slot_for(heap, page);
  if (buffer <= InvalidBuffer || RelationUsesLocalBuffers(heap) ||
      GetBufferDescriptor(buffer - 1)->tag.blockNum != page) {
    buffer = InvalidBuffer;
  }
  return buffer;
}

// Where a piece's bytes probably are, on a page that is not pinned.
const std::byte* guess_address(const char* page, OffsetNumber item) {
  const auto pointer = [&](size_t number) {
    const ItemIdData* pointers = reinterpret_cast<const PageHeaderData*>(page)->pd_linp;
    return pointers[(number - 1) % MaxHeapTuplesPerPage];
  };
  ItemIdData found = pointer(item);
  if (ItemIdIsRedirected(&found)) found = pointer(ItemIdGetRedirect(&found));
  return reinterpret_cast<const std::byte*>(page) + ItemIdGetOffset(&found) + kPieceHeaderBytes;
}

void prepare_read(Relation table, Oid index) {
  Snapshot snapshot = GetActiveSnapshot();
  // Writers check predicate locks on the store, but TRUNCATE and DROP check only the table's.
  if (IsolationIsSerializable()) call([&] { PredicateLockRelation(table, snapshot); });
  // An index that the primary has rebuilt leaves out the pieces that only a standby can still see.
  if (snapshot->takenDuringRecovery && (!postgres::sees_catalog_row(snapshot, INDEXRELID, index) ||
                                        postgres::is_replaced_since(snapshot, index))) {
    throw Error(sqlstate::kConflict, "table \"{}\" was reindexed after this snapshot was taken",
                postgres::name_of(table))
        .with_hint("Retry the transaction.");
  }
}

void check_written(TM_Result result) {
  if (result != TM_Ok) packing::throw_corrupt("a piece changed under the writer lock");
}

}  // namespace

void make_store_if_missing(Relation table) {
  if (table->rd_rel->reltoastrelid != InvalidOid) return;
  call([&] { NewRelationCreateToastTable(RelationGetRelid(table), 0); });
}

StoreId lock_store(Relation table, LOCKMODE lock) {
  const postgres::OpenRelation heap(table->rd_rel->reltoastrelid, lock);
  // REINDEX CONCURRENTLY can leave invalid indexes beside the valid one.
  const Oid index = call([&] {
    List* indexes = RelationGetIndexList(heap);
    Oid valid = linitial_oid(indexes);
    for (int i = 1; i < list_length(indexes); ++i) {
      if (get_index_isvalid(list_nth_oid(indexes, i))) valid = list_nth_oid(indexes, i);
    }
    list_free(indexes);
    LockRelationOid(valid, lock);
    return valid;
  });
  if (lock == AccessShareLock && ActiveSnapshotSet()) prepare_read(table, index);
  return {heap->rd_id, index};
}

Store::~Store() {
  if (buffer_ != InvalidBuffer && !postgres::unwinding()) ReleaseBuffer(buffer_);
}

BlockNumber Store::pages() const {
  return call([&] { return RelationGetNumberOfBlocks(heap_); });
}

Oid Store::shared_file() const { return RelationUsesLocalBuffers(heap_) ? InvalidOid : file(); }

std::string Store::path() const {
  return call([&] { return compat::path_of(heap_); });
}

void Store::begin_bulk_read(size_t pages) {
  is_bulk_read_ = true;
  if (std::cmp_less_equal(pages, NBuffers)) return;
  static BufferAccessStrategyData* const ring = [] {
    const postgres::InContext forever(TopMemoryContext);
    return call([] { return GetAccessStrategy(BAS_BULKREAD); });
  }();
  ring_ = ring;
}

void Store::find_buffers(size_t pages) {
  if (std::cmp_greater(NBuffers / 32, pages)) return;
  const Oid own = shared_file();
  for (int i = 0; i < NBuffers; ++i) {
    const BlockNumber page = GetBufferDescriptor(i)->tag.blockNum;
    if (compat::holds_page(i, own, page)) slot_for(heap_, page) = i + 1;
  }
}

Buffer Store::likely_buffer(BlockNumber page) { return last_buffer(heap_, page); }

Buffer Store::pin(BlockNumber page) {
  if (!is_bulk_read_) return ReadBuffer(heap_, page);
  Buffer& likely = last_buffer(heap_, page);
  // ReadRecentBuffer() does not count as a use, so a page near eviction is read the ordinary way.
  if (likely != InvalidBuffer &&
      BUF_STATE_GET_USAGECOUNT(pg_atomic_read_u32(&GetBufferDescriptor(likely - 1)->state)) > 1 &&
      compat::pin_recent_buffer(heap_, page, likely)) {
    return likely;
  }
  return likely = ReadBufferExtended(heap_, MAIN_FORKNUM, page, RBM_NORMAL, ring_);
}

void Store::lock_page(BlockNumber page, Snapshot snapshot) {
  if (buffer_ == InvalidBuffer || BufferGetBlockNumber(buffer_) != page) {
    if (buffer_ != InvalidBuffer) ReleaseBuffer(std::exchange(buffer_, InvalidBuffer));
    buffer_ = pin(page);
    heap_page_prune_opt(heap_, buffer_);
  }
  LockBuffer(buffer_, BUFFER_LOCK_SHARE);
  compat::check_snapshot_age(snapshot, heap_, BufferGetPage(buffer_));
}

std::vector<ItemPointerData> Store::places_in(BlockNumber page) {
  std::vector<ItemPointerData> places(call([&] {
    lock_page(page, SnapshotSelf);
    const OffsetNumber items = PageGetMaxOffsetNumber(BufferGetPage(buffer_));
    LockBuffer(buffer_, BUFFER_LOCK_UNLOCK);
    return items;
  }));
  for (size_t i = 0; i < places.size(); ++i) ItemPointerSet(&places[i], page, i + 1);
  return places;
}

std::optional<Piece> Store::fetch(ItemPointerData place, Snapshot snapshot) {
  HeapTupleData tuple{.t_len = 0, .t_self = place, .t_tableOid = heap_->rd_id, .t_data = nullptr};
  const bool found = call([&] {
    lock_page(ItemPointerGetBlockNumber(&place), snapshot);
    Page page = BufferGetPage(buffer_);
    bool visible = place.ip_posid <= PageGetMaxOffsetNumber(page) &&
                   ItemIdIsNormal(PageGetItemId(page, place.ip_posid));
    if (visible) {
      ItemId item = PageGetItemId(page, place.ip_posid);
      tuple.t_data = reinterpret_cast<HeapTupleHeader>(PageGetItem(page, item));
      tuple.t_len = ItemIdGetLength(item);
    }
    if (visible && snapshot != SnapshotAny) {
      visible = HeapTupleSatisfiesVisibility(&tuple, snapshot, buffer_);
      if (visible) PredicateLockTID(heap_, &place, snapshot, HeapTupleHeaderGetXmin(tuple.t_data));
      HeapCheckForSerializableConflictOut(visible, heap_, &tuple, buffer_, snapshot);
    }
    LockBuffer(buffer_, BUFFER_LOCK_UNLOCK);
    return visible;
  });
  return found ? std::optional(read_piece(tuple)) : std::nullopt;
}

std::optional<Piece> Store::follow(ItemPointerData entry, Snapshot snapshot, bool* dead) {
  HeapTupleData tuple;
  const bool found = call([&] {
    lock_page(ItemPointerGetBlockNumber(&entry), snapshot);
    const bool visible =
        heap_hot_search_buffer(&entry, heap_, buffer_, snapshot, &tuple, dead, true);
    LockBuffer(buffer_, BUFFER_LOCK_UNLOCK);
    return visible;
  });
  return found ? std::optional(read_piece(tuple)) : std::nullopt;
}

const char* Store::prefetch(BlockNumber page) {
  Buffer& buffer = last_buffer(heap_, page);
  if (buffer == InvalidBuffer) {
    buffer = call([&] { return PrefetchBuffer(heap_, MAIN_FORKNUM, page).recent_buffer; });
  }
  if (buffer == InvalidBuffer) return nullptr;
  __builtin_prefetch(BufferGetPage(buffer));
  return BufferGetPage(buffer);
}

std::vector<IndexEntry> Store::entries(uint32_t last_owner, Snapshot snapshot) {
  const postgres::OpenRelation index(index_, NoLock);
  IndexScanDesc scan = call([&] {
    IndexScanDesc started = compat::begin_index_scan(heap_, index, snapshot, 0);
    started->xs_want_itup = true;
    index_rescan(started, nullptr, 0, nullptr, 0);
    return started;
  });
  std::vector<IndexEntry> found;
  std::array<IndexEntry, 256> batch;
  for (size_t count = batch.size(); count == batch.size();) {
    call([&] {
      CHECK_FOR_INTERRUPTS();
      for (count = 0; count < batch.size() && index_getnext_tid(scan, ForwardScanDirection);
           ++count) {
        bool null = false;
        const auto part = [&](int n) {
          return index_getattr(scan->xs_itup, n, scan->xs_itupdesc, &null);
        };
        batch[count] = {{DatumGetObjectId(part(1)), DatumGetInt32(part(2))}, scan->xs_heaptid};
        if (batch[count].key.owner > last_owner) break;
      }
    });
    found.insert(found.end(), batch.data(), batch.data() + count);
  }
  call([&] { index_endscan(scan); });
  return found;
}

void prefetch_pieces(Store& store, std::span<const IndexEntry> entries, size_t bytes) {
  std::vector<const char*, Pooled<const char*>> pages(entries.size());
  for (size_t i = 0; i < entries.size(); ++i) {
    pages[i] = store.prefetch(ItemPointerGetBlockNumber(&entries[i].place));
  }
  for (size_t i = 0; i < entries.size(); ++i) {
    if (pages[i] == nullptr) continue;
    const std::byte* start = guess_address(pages[i], entries[i].place.ip_posid);
    // Start a cache line early, to take in the tuple's header.
    prefetch_items(start - 64, 64 + bytes);
  }
}

void Store::insert(PieceKey key, uint64_t stamp, packing::ByteView bytes, CommandId command) {
  HeapTuple tuple = form_piece(heap_, key, stamp, bytes);
  // Logical decoding would take the piece for part of a TOASTed value, and fail.
  const int options = HEAP_INSERT_NO_LOGICAL | (is_frozen_ ? HEAP_INSERT_FROZEN : 0);
  call([&] { heap_insert(heap_, tuple, command, options, nullptr); });
  index(key, tuple->t_self);
  heap_freetuple(tuple);
}

// The page's free space after pruning, which PostgreSQL would put off until it was nearly full.
size_t Store::room_in(BlockNumber page) {
  buffer_ = ReleaseAndReadBuffer(buffer_, heap_, page);
  Page contents = BufferGetPage(buffer_);
  LockBuffer(buffer_, BUFFER_LOCK_EXCLUSIVE);
  const bool is_new = PageIsNew(contents);
  if (!is_new && PageGetHeapFreeSpace(contents) < BLCKSZ / 2) PageSetFull(contents);
  LockBuffer(buffer_, BUFFER_LOCK_UNLOCK);
  if (is_new) return BLCKSZ;
  heap_page_prune_opt(heap_, buffer_);
  LockBuffer(buffer_, BUFFER_LOCK_SHARE);
  const size_t room = PageGetHeapFreeSpace(contents);
  LockBuffer(buffer_, BUFFER_LOCK_UNLOCK);
  return room;
}

BlockNumber Store::find_roomy_page() {
  constexpr size_t kRoom = BLCKSZ * 3 / 4;
  static_assert(BlockNumber{0} - 1 == InvalidBlockNumber);
  BlockNumber page =
      roomy_page_ != InvalidBlockNumber ? roomy_page_ : RelationGetNumberOfBlocks(heap_) - 1;
  while (page != InvalidBlockNumber) {
    const size_t room = room_in(page);
    if (room >= kRoom) return page;
    // Record the page as full, though it is not, so that runs are not put on it.
    page = RecordAndGetPageWithFreeSpace(heap_, page, 0, kRoom);
  }
  LockRelationForExtension(heap_, ExclusiveLock);
  const Buffer added = ReadBuffer(heap_, P_NEW);
  UnlockRelationForExtension(heap_, ExclusiveLock);
  page = BufferGetBlockNumber(added);
  ReleaseBuffer(added);
  return page;
}

void Store::replace(std::optional<ItemPointerData> old, PieceKey key, uint64_t stamp,
                    packing::ByteView bytes, CommandId command) {
  const size_t size = MAXALIGN(kPieceHeaderBytes + bytes.size());
  if (old && call([&] { return room_in(ItemPointerGetBlockNumber(&*old)); }) >= size) {
    HeapTuple tuple = form_piece(heap_, key, stamp, bytes);
    check_written(call([&] { return compat::update_tuple(heap_, &*old, tuple, command); }));
    if (!HeapTupleIsHeapOnly(tuple)) index(key, tuple->t_self);
    return heap_freetuple(tuple);
  }
  if (old) remove(*old, command);
  insert_apart(key, stamp, bytes, command);
}

void Store::insert_apart(PieceKey key, uint64_t stamp, packing::ByteView bytes, CommandId command) {
  const BlockNumber page_for_runs = RelationGetTargetBlock(heap_);
  call([&] {
    roomy_page_ = find_roomy_page();
    RelationSetTargetBlock(heap_, roomy_page_);
  });
  insert(key, stamp, bytes, command);
  call([&] { RelationSetTargetBlock(heap_, page_for_runs); });
}

void Store::index(PieceKey key, ItemPointerData place) {
  std::array values{ObjectIdGetDatum(key.owner), Int32GetDatum(key.key)};
  std::array nulls{false, false};
  call([&] {
    List* indexes = RelationGetIndexList(heap_);
    for (int i = 0; i < list_length(indexes); ++i) {
      Relation index = index_open(list_nth_oid(indexes, i), RowExclusiveLock);
      // No uniqueness check is needed, since the writer lock keeps keys unique.
      if (index->rd_index->indisready) {
        index_insert(index, values.data(), nulls.data(), &place, heap_, UNIQUE_CHECK_NO, false,
                     nullptr);
      }
      index_close(index, NoLock);
    }
    list_free(indexes);
  });
}

void Store::remove(ItemPointerData place, CommandId command) {
  TM_FailureData failure;
  check_written(call(
      [&] { return heap_delete(heap_, &place, command, InvalidSnapshot, true, &failure, false); }));
}

PieceScan::PieceScan(Store& store, uint32_t owner, int32_t first_key, int32_t last_key,
                     Snapshot snapshot)
    : store_(store), index_(store.index_, NoLock) {
  call([&] {
    int count = 0;
    ScanKeyInit(&keys_[count++], 1, BTEqualStrategyNumber, F_OIDEQ, ObjectIdGetDatum(owner));
    if (first_key > 0) {
      ScanKeyInit(&keys_[count++], 2, BTGreaterEqualStrategyNumber, F_INT4GE,
                  Int32GetDatum(first_key));
    }
    if (last_key < PG_INT32_MAX) {
      ScanKeyInit(&keys_[count++], 2, BTLessEqualStrategyNumber, F_INT4LE, Int32GetDatum(last_key));
    }
    scan_ = compat::begin_index_scan(store.heap_, index_, snapshot, count);
    scan_->xs_want_itup = true;
    index_rescan(scan_, keys_.data(), count, nullptr, 0);
  });
}

PieceScan::~PieceScan() {
  if (!postgres::unwinding()) index_endscan(scan_);
}

bool PieceScan::next(ScanDirection direction) {
  return call([&] {
    CHECK_FOR_INTERRUPTS();
    if (index_getnext_tid(scan_, direction) == nullptr) return false;
    bool null = false;
    key_ = DatumGetInt32(index_getattr(scan_->xs_itup, 2, scan_->xs_itupdesc, &null));
    return true;
  });
}

std::optional<Piece> PieceScan::fetch() {
  bool dead = false;
  std::optional<Piece> piece = store_.follow(place(), scan_->xs_snapshot, &dead);
  // Marking a dead entry lets later scans skip it without visiting the heap.
  scan_->kill_prior_tuple = dead && !scan_->xactStartedInRecovery;
  return piece;
}

}  // namespace mimsy::fastarray
