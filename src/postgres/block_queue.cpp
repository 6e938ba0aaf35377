// Rows that wait to be read.
#include "mimsy/postgres/block_queue.h"

#include "mimsy/fastarray/spill.h"
#include "mimsy/postgres/compat.h"

namespace mimsy::postgres {

BlockQueue::BlockQueue() : tape_(size_t{1024} * work_mem, fastarray::make_spill) {}

// A count of words, and then those words.
void BlockQueue::push(const RowBlock& block) {
  bytes_.clear();
  block.write(bytes_);
  const size_t count = words_for(8 * bytes_.size());
  const std::span<uint64_t> words = tape_.extend(1 + count);
  words.front() = count;
  words.back() = 0;
  std::memcpy(&words[1], bytes_.data(), bytes_.size());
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
