// Gives an answer's rows to the executor, one at a time.
#pragma once

#include "mimsy/executor/layouts.h"
#include "mimsy/sinks/repeat.h"

namespace mimsy::postgres {

class RowReader {
 public:
  explicit RowReader(Layout layout);

  // Fills the slot's arrays, which are valid until the next call. `refill` gives the next block.
  template <class Refill>
  bool next(TupleTableSlot& slot, Refill refill) {
    while (!next_in_block(slot)) {
      if (!refill(block_)) return false;
      start_block();
    }
    return true;
  }

 private:
  bool next_in_block(TupleTableSlot& slot);
  void start_block();
  void fill(TupleTableSlot& slot, size_t row, size_t attribute) const;

  Layout layout_;
  std::vector<packing::Bytes> attributes_;  // as text datums
  packing::Bytes symbol_;
  RowBlock block_;
  size_t rows_ = 0;
  size_t row_ = 0;
  size_t attribute_ = 0;
};

}  // namespace mimsy::postgres
