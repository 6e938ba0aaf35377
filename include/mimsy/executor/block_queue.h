// Rows that wait to be read. Past work_mem they wait in a temporary file.
#pragma once

#include "mimsy/sinks/repeat.h"
#include "mimsy/sinks/tape.h"

namespace mimsy::postgres {

class BlockQueue {
 public:
  BlockQueue();

  bool empty() const { return next_ == tape_.size(); }
  void push(const RowBlock& block);
  // As RowBlock::write() gives it.
  void push(packing::ByteView block);
  void pop(RowBlock& block);

 private:
  Tape tape_;
  size_t next_ = 0;
  packing::Bytes bytes_;
};

}  // namespace mimsy::postgres
