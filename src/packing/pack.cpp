// Packs cells, choosing the narrower form for each block. The loops have no branches and a fixed
// length, so that the compiler vectorises them for each instruction set.
#include <algorithm>
#include <cmath>

#include "mimsy/packing/cells.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "src/packing/pack.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace mimsy::packing::HWY_NAMESPACE {

// A short block is filled up with copies of its first cell.
using Cells = std::array<Cell, kBlockCells>;

struct Integers {
  Block block;
  std::array<int64_t, kBlockCells> values;
};

void measure(Integers& integers) {
  int64_t least = integers.values[0];
  int64_t most = least;
  for (const int64_t value : integers.values) {
    least = value < least ? value : least;
    most = value > most ? value : most;
  }
  integers.block.least = least;
  integers.block.width = std::bit_width(static_cast<uint64_t>(most) - integers.block.least);
}

// Whether integer / power gives back every bit of the first `count` cells.
template <size_t count>
bool to_decimals(const Cell* HWY_RESTRICT cells, double power, int64_t* HWY_RESTRICT integers) {
  constexpr uint64_t kLimit = uint64_t{1} << 50;
  Cell wrong = 0;
  for (size_t i = 0; i < count; ++i) {
    const double biased = std::bit_cast<double>(cells[i]) * power + kIntegerBias;
    integers[i] =
        static_cast<int64_t>(std::bit_cast<Cell>(biased) - std::bit_cast<Cell>(kIntegerBias));
    wrong |= (std::bit_cast<Cell>((biased - kIntegerBias) / power) ^ cells[i]) |
             (integers[i] + kLimit) / (2 * kLimit);
  }
  return wrong == 0;
}

bool as_decimals(const Cells& cells, Integers& result) {
  result.block = {.decimal = true};
  for (const double power : kPowersOfTen) {
    if (to_decimals<kStreamLanes>(cells.data(), power, result.values.data()) &&
        to_decimals<kBlockCells>(cells.data(), power, result.values.data())) {
      measure(result);
      return true;
    }
    ++result.block.scale;
  }
  return false;
}

void as_shifted(const Cells& cells, Integers& result) {
  Cell used = Cell{1} << 63;
  for (const Cell cell : cells) used |= cell;
  const int scale = std::countr_zero(used);
  result.block = {.scale = static_cast<uint8_t>(scale)};
  for (size_t i = 0; i < kBlockCells; ++i)
    result.values[i] = static_cast<int64_t>(cells[i]) >> scale;
  measure(result);
}

// Appends `count` integers to the lanes, each of which holds `bits` bits so far.
void add_to_stream(Integers& integers, size_t count, size_t bits, uint64_t* HWY_RESTRICT stream) {
  const Block block = integers.block;
  std::fill(integers.values.begin() + count, integers.values.end(), block.least);
  for (size_t i = 0; i < count; i += kStreamLanes, bits += block.width) {
    uint64_t* group = stream + bits / 64 * kStreamLanes;
    const int shift = static_cast<int>(bits % 64);
    for (size_t lane = 0; lane < kStreamLanes; ++lane) {
      const uint64_t excess = integers.values[i + lane] - block.least;
      group[lane] |= excess << shift;
      group[lane + kStreamLanes] = (excess >> 1) >> (63 - shift);
    }
  }
}

void pack_kernel(CellType type, std::span<const Cell> cells, Bytes& out) {
  Bits stream;
  size_t bits = 0;
  for (size_t begin = 0; begin < cells.size(); begin += kBlockCells) {
    const size_t count = std::min(kBlockCells, cells.size() - begin);
    Cells block;
    std::fill(std::copy_n(&cells[begin], count, block.begin()), block.end(), cells[begin]);
    Integers shifted;
    Integers decimals;
    as_shifted(block, shifted);
    const bool decimal = type == CellType::kFloat && as_decimals(block, decimals) &&
                         decimals.block.width < shifted.block.width;
    Integers& best = decimal ? decimals : shifted;
    best.block.write(out);
    stream.resize(((bits + best.block.lane_bits(count)) / 64 + 2) * kStreamLanes);
    add_to_stream(best, count, bits, stream.data());
    bits += best.block.lane_bits(count);
  }
  append_bytes(out, std::as_bytes(std::span(stream).first(words_for(bits) * kStreamLanes)));
}

}  // namespace mimsy::packing::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace mimsy::packing {

HWY_EXPORT(pack_kernel);

void pack_cells(CellType type, std::span<const Cell> cells, Bytes& out) {
  HWY_DYNAMIC_DISPATCH(pack_kernel)(type, cells, out);
}

}  // namespace mimsy::packing
#endif
