// Rows that wait to be read.
#include "mimsy/executor/block_queue.h"

#include "mimsy/pg/compat.h"
#include "mimsy/pg/spill.h"

namespace mimsy::postgres {

BlockQueue::BlockQueue()
    : tape_(std::min(size_t{1024} * work_mem, memory_account.left() / 8), make_spill) {}

void BlockQueue::push(const RowBlock& block) {
  bytes_.clear();
  block.write(bytes_);
  push(bytes_);
}

// A count of words, and then those words.
void BlockQueue::push(packing::ByteView block) {
  const size_t count = words_for(8 * block.size());
  const std::span<uint64_t> words = tape_.extend(1 + count);
  words.back() = 0;
  words.front() = count;
  std::ranges::copy(block, std::as_writable_bytes(words.subspan(1)).begin());
}

void BlockQueue::pop(RowBlock& block) {
  uint64_t count = 0;
  tape_.read(next_, {&count, 1});
  Bits words(count);
  tape_.read(next_ + 1, words);
  next_ += 1 + count;
  packing::ByteReader in(std::as_bytes(std::span(words)));
  block.read(in);
}

}  // namespace mimsy::postgres
