// Where a fastarray table keeps its bytes. This module owns that arrangement.
//
// The table's own file stays empty. Everything is a *piece*: a heap tuple in the table's TOAST
// relation, under that relation's B-tree. Visibility, WAL, vacuum, standbys and the life cycle of
// the files are therefore PostgreSQL's own.
//
//   chunk_id (owner)   chunk_seq (key)              chunk_data
//   0                  a symbol's id                u64 checksum | a dictionary entry
//   a symbol's id      last day << 9 | piece no.    u64 stamp    | a page's worth of a run
//
// Only a patch (see runs.h) is ever updated. Readers take no lock but AccessShareLock; writers hold
// the table's writer lock (see batch.h).
#pragma once

#include <array>
#include <optional>

#include "mimsy/packing/bytes.h"
#include "mimsy/pg/relation.h"

namespace mimsy::fastarray {

struct PieceKey {
  uint32_t owner;
  int32_t key;

  bool operator==(const PieceKey&) const = default;
};

// A view into a page, valid until the store's next fetch.
struct Piece {
  PieceKey key;
  uint64_t stamp;
  packing::ByteView bytes;
  ItemPointerData place;
  TransactionId inserter;
  TransactionId deleter;
};

// The most bytes for which a piece fits a page.
inline constexpr size_t kPieceBytes = MaxHeapTupleSize - MAXALIGN(SizeofHeapTupleHeader) - 20;

// What the index has for a piece, which may be invisible or gone.
struct IndexEntry {
  PieceKey key;
  ItemPointerData place;
};

inline bool same_place(ItemPointerData a, ItemPointerData b) { return ItemPointerEquals(&a, &b); }

struct StoreId {
  Oid heap;
  Oid index;
};

// ALTER TABLE makes the new version of a table a TOAST relation only if the old one had one.
void make_store_if_missing(Relation table);

// Locks a table's store until the transaction ends.
StoreId lock_store(Relation table, LOCKMODE lock);

class Store {
 public:
  explicit Store(StoreId locked) : heap_(locked.heap, NoLock), index_(locked.index) {}
  Store(Relation table, LOCKMODE lock) : Store(lock_store(table, lock)) {}
  ~Store();

  BlockNumber pages() const;
  // Where a page has, or has had, pieces.
  std::vector<ItemPointerData> places_in(BlockNumber page);

  // Nothing unless `snapshot` sees the piece.
  std::optional<Piece> fetch(ItemPointerData place, Snapshot snapshot);
  // The version that `snapshot` sees of what an index entry points to. `dead` tells whether no
  // snapshot ever will see one.
  std::optional<Piece> follow(ItemPointerData entry, Snapshot snapshot, bool* dead = nullptr);

  // Starts bringing in a page that will soon be read, from disk or else into the CPU's cache. Gives
  // its address if it is in shared buffers. With no pin it may not stay there.
  const char* prefetch(BlockNumber page);
  // For a scan that will visit about so many pages. They are looked for where they were last seen,
  // which is quicker. If shared buffers could not hold them all, they go through a ring and
  // displace nothing.
  void begin_sweep(size_t pages);

  // In order, those of every owner up to `last_owner`.
  std::vector<IndexEntry> entries(uint32_t last_owner, Snapshot snapshot);

  // Says whether the pieces that are inserted from now on are visible to every snapshot.
  void insert_frozen(bool is_frozen) { is_frozen_ = is_frozen; }
  void insert(PieceKey key, uint64_t stamp, packing::ByteView bytes, CommandId command);
  // Keeps small pieces together, on pages that runs do not share.
  void insert_apart(PieceKey key, uint64_t stamp, packing::ByteView bytes, CommandId command);
  void remove(ItemPointerData place, CommandId command);

  // Writes a piece that will often be replaced, in place of any at `old`. Such pieces get pages
  // with room to spare, where a new version needs no index entry and its space no vacuum.
  void replace(std::optional<ItemPointerData> old, PieceKey key, uint64_t stamp,
               packing::ByteView bytes, CommandId command);

  // Adds the index entry of a piece that is already in the heap.
  void index(PieceKey key, ItemPointerData place);

 private:
  friend class PieceScan;

  // These may ereport.
  Buffer pin(BlockNumber page);
  void lock_page(BlockNumber page, Snapshot snapshot);
  size_t room_in(BlockNumber page);
  BlockNumber find_roomy_page();

  postgres::OpenRelation heap_;
  Oid index_;
  bool is_sweeping_ = false;
  bool is_frozen_ = false;
  BufferAccessStrategy ring_ = nullptr;
  Buffer buffer_ = InvalidBuffer;
  BlockNumber roomy_page_ = InvalidBlockNumber;
};

// Starts bringing the first bytes of each piece into the CPU's cache.
void prefetch_pieces(Store& store, std::span<const IndexEntry> entries, size_t bytes);

inline void prefetch_bytes(const std::byte* begin, const std::byte* end) {
  for (constexpr size_t kLine = 64; begin < end; begin += kLine) __builtin_prefetch(begin);
}

// Walks the index entries of one owner, whether their pieces are visible or not.
class PieceScan {
 public:
  PieceScan(Store& store, uint32_t owner, int32_t first_key, int32_t last_key, Snapshot snapshot);
  PieceScan(const PieceScan&) = delete;
  ~PieceScan();

  bool next(ScanDirection direction = ForwardScanDirection);
  int32_t key() const { return key_; }
  ItemPointerData place() const { return scan_->xs_heaptid; }

  // The current piece, if the snapshot sees it.
  std::optional<Piece> fetch();

 private:
  Store& store_;
  postgres::OpenRelation index_;
  std::array<ScanKeyData, 3> keys_;
  IndexScanDesc scan_ = nullptr;
  int32_t key_ = 0;
};

}  // namespace mimsy::fastarray
