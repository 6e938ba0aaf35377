// Lets a part of a column be read and verified without the rest.
//
// What is stored has one checksum for a whole column. Once that has been verified, this keeps the
// column's head, and a checksum for each stretch of its bytes.
#pragma once

#include "mimsy/packing/run.h"

namespace mimsy::packing {

class Stretches {
 public:
  static constexpr size_t kStretchBytes = 512;

  // `bytes` are all of a column, and have been verified.
  Stretches(ByteView bytes, size_t head_size);

  ByteView head() const {
    return std::as_bytes(std::span(words_).subspan(count())).first(head_size_);
  }
  // The whole stretches that cover `range`.
  ByteRange covering(ByteRange range) const;
  // Whether those stretches, in their places in `column`, are as they were.
  bool match(const std::byte* column, ByteRange stretches) const;

  void prefetch() const { prefetch_items(words_.data(), words_.size()); }
  size_t bytes_held() const { return words_.size() * sizeof(uint64_t); }

 private:
  size_t count() const { return (size_ + kStretchBytes - 1) / kStretchBytes; }
  uint64_t checksum_at(const std::byte* column, size_t offset) const;

  uint32_t size_;
  uint32_t head_size_;
  std::vector<uint64_t> words_;  // the checksums, and then the head
};

}  // namespace mimsy::packing
