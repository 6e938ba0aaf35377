// What a fastarray row's ctid means, and fetching rows by it.
//
//   47            22 21        13 12         0
//   |  page (26)    |  item (9)  |  row + 1  |     page and item locate the run's first piece
//
// A ctid names one version of a row, and changes whenever the row's run is replaced. A row still in
// a batch has item 0, and the other bits number a copy that is kept for AFTER triggers.
#pragma once

#include "mimsy/fastarray/runs.h"

namespace mimsy::fastarray {

ItemPointerData row_id(ItemPointerData run, size_t row);

// Gives a row that is being written its ctid.
void assign_row_id(Relation table, TupleTableSlot* slot);

// A stored row. It points into a cache, so it is valid only until the next row is looked up.
struct StoredRow {
  const Run* run;
  const Layout* layout;
  const Rows* rows;
  size_t index;  // in `rows`
  ItemPointerData id;

  const std::string& symbol() const { return run->header.symbol; }
  Day day() const { return rows->day(index); }
  std::span<const uint64_t> words() const { return rows->words(index); }
  void store_in(TupleTableSlot* slot) const;
};

std::optional<StoredRow> find_row(Relation table, ItemPointerData id, Snapshot snapshot);
// Finds the row that equals `old`, whose run may have been replaced because another row changed. A
// row with the same key and other values does not count, since keys can pass from row to row.
std::optional<StoredRow> find_moved_row(Relation table, const StoredRow& old, Snapshot snapshot);

// For WHERE CURRENT OF: the version that `snapshot` sees of a row that a cursor has read.
ItemPointerData follow_row(Relation table, ItemPointerData id, Snapshot snapshot);
// Notes that the transaction has deleted a row or changed its key, so another row may take the key.
void note_freed_key(Relation table);

// For a stored row that is no longer current, the transaction that replaced its run or last wrote
// the patch that hides it.
TransactionId replacer_of(Relation table, ItemPointerData id);

// The place of the first piece of the row's run. Throws for a row that is still in a batch.
ItemPointerData run_place(ItemPointerData id);

// Fetches a stored row or a kept copy, and follows a row that this transaction moved unchanged.
bool fetch_row(Relation table, ItemPointer id, Snapshot snapshot, TupleTableSlot* slot);

void install_row_id_hooks();

}  // namespace mimsy::fastarray
