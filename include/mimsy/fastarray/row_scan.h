// Reads a fastarray table's rows into slots, a symbol at a time and in order of date.
#pragma once

#include "mimsy/fastarray/directory.h"

namespace mimsy::fastarray {

// Holds no buffer between calls, since the snapshot keeps the pieces from being vacuumed. A `step`
// is 1 to go forward and -1 to go back.
class RowScan {
 public:
  // Attributes that `layout` lacks are left as they are in the slots.
  RowScan(Relation table, Snapshot snapshot, Layout layout);

  // The table's symbols, in byte order.
  std::vector<std::string> all_symbols();

  // Parallel processes claim symbols one at a time from `counter`, and cannot change direction.
  void start(std::vector<std::string> symbols, DayRange range, int step,
             pg_atomic_uint64* counter = nullptr);
  // Starts a scan of one run's rows, less any that the patch hides.
  void start_on_run(const Run& run);

  // The slot is valid until the next call.
  bool next(int step, TupleTableSlot* slot);

 private:
  bool next_chunk(int step);
  void open_symbol(const std::string& symbol, int step);

  Relation table_;
  Snapshot snapshot_;
  StoreId store_;
  Layout layout_;
  RunFinder runs_;

  std::vector<std::string> symbols_;
  DayRange range_;
  pg_atomic_uint64* counter_ = nullptr;
  ptrdiff_t symbol_ = -1;
  packing::Bytes symbol_text_;

  std::vector<Segment> chunks_;
  ptrdiff_t chunk_ = -1;

  Rows rows_;
  size_t row_count_ = 0;
  ptrdiff_t row_ = -1;
};

}  // namespace mimsy::fastarray
