// Where a fastarray table keeps its bytes. This module owns that arrangement.
//
// The table's own file stays empty. Everything is a *piece*: a heap tuple in the table's TOAST
// relation, under that relation's B-tree. Visibility, WAL, vacuum, standbys and the life cycle of
// the files are therefore PostgreSQL's own.
//
//   chunk_id (owner)   chunk_seq (key)              chunk_data
//   0                  a symbol's id                u64 checksum | a dictionary entry
//   a symbol's id      last day << 9 | piece no.    u64 stamp    | a page's worth of a run
//   2^32 - 1           1                            u64 checksum | the table's version
//
// Only a patch (see runs.h) and the version are ever updated. Readers take no lock but
// AccessShareLock; writers hold the table's writer lock (see pending.h).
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

// A piece's bytes start this far into its tuple.
inline constexpr size_t kPieceHeaderBytes = MaxHeapTupleSize - kPieceBytes;

// An index entry: a piece's key and place. The piece itself may be invisible or gone.
struct IndexEntry {
  PieceKey key;
  ItemPointerData place;
};

inline bool same_place(ItemPointerData a, ItemPointerData b) { return ItemPointerEquals(&a, &b); }

struct StoreId {
  Oid heap;
  Oid index;
};

// Makes the TOAST relation, which ALTER TABLE gives a rewritten table only if the old one had one.
void make_store_if_missing(Relation table);

// Locks a table's store until the transaction ends.
StoreId lock_store(Relation table, LOCKMODE lock);

class Store {
 public:
  explicit Store(StoreId locked) : heap_(locked.heap, NoLock), index_(locked.index) {}
  Store(Relation table, LOCKMODE lock) : Store(lock_store(table, lock)) {}
  ~Store();

  Oid id() const { return heap_->rd_id; }
  BlockNumber pages() const;
  Oid file() const { return compat::file_of(heap_); }
  // That number, or InvalidOid for a temporary table, which is not in shared buffers.
  Oid shared_file() const;
  // The place of every line pointer on the page, whether or not it still holds a piece.
  std::vector<ItemPointerData> places_in(BlockNumber page);

  // The piece at `place`, or nothing if `snapshot` does not see it.
  std::optional<Piece> fetch(ItemPointerData place, Snapshot snapshot);
  // Follows an index entry's HOT chain to the version that `snapshot` sees. `dead` is set if no
  // snapshot will ever see any version.
  std::optional<Piece> follow(ItemPointerData entry, Snapshot snapshot, bool* dead = nullptr);

  // Starts bringing in a page that will soon be read, from disk or else into the CPU's cache. Gives
  // the page's address if it is in shared buffers, but takes no pin, so the page may not stay.
  const char* prefetch(BlockNumber page);
  // Prepares for a scan of about `pages` pages. Each page is then looked for in the buffer where it
  // was last seen, which is quicker. If shared buffers could not hold all the pages, they are read
  // through a ring buffer and displace nothing.
  void begin_bulk_read(size_t pages);
  // Looks through shared buffers for all the store's pages, if that is quicker than looking up so
  // many.
  void find_buffers(size_t pages);
  // The buffer in which the page was last seen, if it is still there. Otherwise InvalidBuffer.
  Buffer likely_buffer(BlockNumber page);
  bool is_too_large_for_buffers() const { return ring_ != nullptr; }
  // Of the file's first segment.
  std::string path() const;

  // The index entries of every owner up to `last_owner`, in order of key.
  std::vector<IndexEntry> entries(uint32_t last_owner, Snapshot snapshot);

  // Sets whether the pieces that are inserted from now on are visible to every snapshot.
  void insert_frozen(bool is_frozen) { is_frozen_ = is_frozen; }
  void insert(PieceKey key, uint64_t stamp, packing::ByteView bytes, CommandId command);
  // Inserts a small piece on a page that is kept for small pieces, apart from the runs.
  void insert_apart(PieceKey key, uint64_t stamp, packing::ByteView bytes, CommandId command);
  void remove(ItemPointerData place, CommandId command);

  // Writes a piece that will often be replaced, in place of any at `old`. Such pieces get pages
  // with room for a HOT update, which needs no new index entry and no vacuum.
  void replace(std::optional<ItemPointerData> old, PieceKey key, uint64_t stamp,
               packing::ByteView bytes, CommandId command);

  // Adds the index entry of a piece that is already in the heap.
  void index(PieceKey key, ItemPointerData place);

 private:
  friend class PieceScan;

  // These four may ereport, so they must run inside postgres::call().
  Buffer pin(BlockNumber page);
  void lock_page(BlockNumber page, Snapshot snapshot);
  size_t room_in(BlockNumber page);
  BlockNumber find_roomy_page();

  postgres::OpenRelation heap_;
  Oid index_;
  bool is_bulk_read_ = false;
  bool is_frozen_ = false;
  BufferAccessStrategy ring_ = nullptr;
  Buffer buffer_ = InvalidBuffer;
  BlockNumber roomy_page_ = InvalidBlockNumber;
};

// Starts bringing the first bytes of each piece into the CPU's cache.
void prefetch_pieces(Store& store, std::span<const IndexEntry> entries, size_t bytes);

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
