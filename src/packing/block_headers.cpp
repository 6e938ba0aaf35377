// What the headers of packed cells tell, with no need to unpack them.
#include <cmath>

#include "mimsy/packing/cells.h"

namespace mimsy::packing {
namespace {

size_t blocks_for(size_t cells) { return (cells + kBlockCells - 1) / kBlockCells; }

// Of doubles that were shifted as bits.
Quantum quantum_of_floats(const Block& block, int64_t most) {
  constexpr int kMantissaBits = 52;
  constexpr int kExponentOfOne = 1023;
  const Cell least = block.least << block.scale;
  const double lowest = std::bit_cast<double>(least);
  // A block of equal cells is never a decimal one, though its cells may be decimals.
  for (uint64_t power = 1; block.width == 0 && power <= Quantum::kMostInOne; power *= 100) {
    const auto in_one = static_cast<double>(power);
    if (std::rint(lowest * in_one) / in_one == lowest) return {power, std::abs(lowest)};
  }
  const int fraction_bits = kExponentOfOne - static_cast<int>(least >> kMantissaBits) +
                            kMantissaBits - std::min<int>(block.scale, kMantissaBits);
  if (!(lowest > 0) || fraction_bits > 62 || most > std::bit_cast<int64_t>(1e18) >> block.scale)
    return {};
  return Quantum{1, std::bit_cast<double>(most << block.scale)}.divided(
      uint64_t{1} << std::max(fraction_bits, 0));
}

Quantum quantum_of(CellType type, const Block& block) {
  if (block.width > 62) return {};
  const auto least = static_cast<int64_t>(block.least);
  const auto most = static_cast<int64_t>(block.least + ((uint64_t{1} << block.width) - 1));
  if (most < least) return {};
  const double size =
      std::max(std::abs(static_cast<double>(least)), std::abs(static_cast<double>(most)));
  if (block.decimal) {
    const double power = kPowersOfTen[block.scale];
    return power <= Quantum::kMostInOne ? Quantum{static_cast<uint64_t>(power), size / power}
                                        : Quantum{};
  }
  if (type == CellType::kFloat) return quantum_of_floats(block, most);
  return {1, size * static_cast<double>(uint64_t{1} << block.scale)};
}

}  // namespace

size_t block_headers_size(size_t count) { return blocks_for(count) * Block::kStoredSize; }

Quantum quantum_of_cells(CellType type, ByteView packed, size_t count, size_t begin, size_t end) {
  ByteReader headers(ByteReader(packed).take(block_headers_size(count)));
  headers.take(begin / kBlockCells * Block::kStoredSize);
  Quantum quantum = kAnyQuantum;
  for (size_t i = begin / kBlockCells; i < blocks_for(end) && quantum.is_known(); ++i)
    quantum = quantum | quantum_of(type, Block::read(headers));
  return quantum;
}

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
