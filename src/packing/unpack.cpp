// Unpacks cells with vector instructions.
#include <algorithm>

#include "mimsy/packing/cells.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "src/packing/unpack.cpp"
#include <hwy/foreach_target.h>

#include "mimsy/series/lanes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace mimsy::HWY_NAMESPACE {

using packing::Block;
using packing::Cell;
using packing::kStreamLanes;

enum class Form { kDecimal, kWholeDecimal, kShifted };

template <Form form>
void unpack_block(const Block& block, const uint64_t* stream, size_t bit, size_t count,
                  Cell* HWY_RESTRICT out) {
  constexpr bool decimal = form != Form::kShifted;
  const hn::RebindToUnsigned<Doubles> words;
  const size_t width = block.width;
  const auto mask = hn::Set(words, width == 0 ? 0 : ~uint64_t{0} >> (64 - width));
  const auto least =
      hn::Set(words, block.least + (decimal ? std::bit_cast<uint64_t>(packing::kIntegerBias) : 0));
  const Divider divide(decimal ? packing::kPowersOfTen[block.scale] : 1);
  const int scale = block.scale;

  for (size_t i = 0; i < count; i += kStreamLanes, bit += width) {
    const uint64_t* group = stream + bit / 64 * kStreamLanes;
    const int shift = static_cast<int>(bit % 64);
    for (size_t lane = 0; lane < kStreamLanes; lane += kLanes) {
      const auto low = hn::ShiftRightSame(hn::LoadU(words, group + lane), shift);
      const auto next = hn::LoadU(words, group + kStreamLanes + lane);
      const auto high = hn::ShiftLeftSame(hn::Add(next, next), 63 - shift);
      const auto integer = hn::Add(hn::And(hn::Or(low, high), mask), least);
      if constexpr (decimal) {
        const Vector whole = hn::Sub(hn::BitCast(kDoubles, integer), splat(packing::kIntegerBias));
        hn::StoreU(hn::BitCast(words, form == Form::kDecimal ? divide(whole) : whole), words,
                   out + i + lane);
      } else {
        hn::StoreU(hn::ShiftLeftSame(integer, scale), words, out + i + lane);
      }
    }
  }
}

void unpack_kernel(packing::ByteView packed, size_t count, size_t begin, size_t end, Cell* out) {
  using packing::kBlockCells;
  packing::ByteReader rest(packed);
  const packing::ByteView headers = rest.take(packing::block_headers_size(count));
  const auto* stream = reinterpret_cast<const uint64_t*>(rest.rest().data());
  const size_t lane_bits = rest.rest().size() / packing::kGroupBytes * 64;

  packing::ByteReader blocks(headers.subspan(begin / kBlockCells * Block::kStoredSize));
  size_t bit = Block::lane_bits_before(headers, begin / kBlockCells);
  for (size_t first = begin; first < end; first += kBlockCells) {
    const Block block = Block::read(blocks);
    const size_t cells = std::min(kBlockCells, end - first);
    if (bit + block.lane_bits(cells) > lane_bits) packing::throw_corrupt("a block ends early");
    const auto unpack = !block.decimal     ? unpack_block<Form::kShifted>
                        : block.scale == 0 ? unpack_block<Form::kWholeDecimal>
                                           : unpack_block<Form::kDecimal>;
    unpack(block, stream, bit, cells, out + (first - begin));
    bit += block.lane_bits(cells);
  }
}

void to_floats_kernel(Cell* cells, size_t count) {
  const hn::RebindToSigned<Doubles> integers;
  auto* data = reinterpret_cast<int64_t*>(cells);
  for (size_t i = 0; i < count; i += kLanes) {
    const Vector floats = hn::ConvertTo(kDoubles, hn::LoadU(integers, data + i));
    hn::StoreU(hn::BitCast(integers, floats), integers, data + i);
  }
}

}  // namespace mimsy::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace mimsy {

HWY_EXPORT(unpack_kernel);
HWY_EXPORT(to_floats_kernel);

void packing::unpack_cells(ByteView packed, size_t count, size_t begin, size_t end, Cell* out) {
  HWY_DYNAMIC_DISPATCH(unpack_kernel)(packed, count, begin, end, out);
}

void packing::integers_to_floats(Cell* cells, size_t count) {
  HWY_DYNAMIC_DISPATCH(to_floats_kernel)(cells, count);
}

}  // namespace mimsy
#endif
