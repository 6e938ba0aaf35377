// Lets a part of a column be read and verified without the rest.
#include "mimsy/packing/stretches.h"

namespace mimsy::packing {

Stretches::Stretches(ByteView bytes, size_t head_size)
    : size_(bytes.size()), head_size_(head_size), words_(count() + words_for(8 * head_size)) {
  for (size_t i = 0; i < count(); ++i) words_[i] = checksum_at(bytes.data(), i * kStretchBytes);
  std::memcpy(words_.data() + count(), ByteReader(bytes).take(head_size).data(), head_size);
}

uint64_t Stretches::checksum_at(const std::byte* column, size_t offset) const {
  return checksum({column + offset, std::min(kStretchBytes, size_ - offset)});
}

ByteRange Stretches::covering(ByteRange range) const {
  if (range.size == 0) return {0, 0};
  const size_t begin = range.offset / kStretchBytes * kStretchBytes;
  const size_t end =
      (range.offset + range.size + kStretchBytes - 1) / kStretchBytes * kStretchBytes;
  return {begin, std::min<size_t>(end, size_) - begin};
}

bool Stretches::match(const std::byte* column, ByteRange stretches) const {
  for (size_t at = stretches.offset; at < stretches.offset + stretches.size; at += kStretchBytes) {
    if (checksum_at(column, at) != words_[at / kStretchBytes]) return false;
  }
  return true;
}

}  // namespace mimsy::packing
