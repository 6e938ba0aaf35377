// What the headers of packed cells tell, with no need to unpack them.
#include "mimsy/packing/cells.h"

namespace mimsy::packing {
namespace {

size_t blocks_for(size_t cells) { return (cells + kBlockCells - 1) / kBlockCells; }

}  // namespace

size_t block_headers_size(size_t count) { return blocks_for(count) * Block::kStoredSize; }

ByteRange bytes_of_cells(ByteView packed, size_t count, size_t begin, size_t end) {
  const ByteView headers = ByteReader(packed).take(block_headers_size(count));
  const size_t first = begin / kBlockCells;
  const size_t from = Block::lane_bits_before(headers, first);
  const size_t to = from + Block::lane_bits_before(headers.subspan(first * Block::kStoredSize),
                                                   blocks_for(end) - first);
  const auto place = [&](size_t group) {
    return std::min(headers.size() + group * kGroupBytes, packed.size());
  };
  return {place(from / 64), place(words_for(to)) - place(from / 64)};
}

}  // namespace mimsy::packing
