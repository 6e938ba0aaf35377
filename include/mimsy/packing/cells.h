// Lossless packing of an array of cells. This module owns these bytes.
//
// Cells go in blocks of 128. A block turns its cells into integers in one of two ways:
//
//   decimal  cell = the double nearest to integer / 10^scale     (prices such as 130.23)
//   shifted  cell = integer << scale                             (anything; floats lose 29 bits)
//
// and stores each integer as its excess over the block's least, in `width` bits.
//
//   per block:  u8 scale (+ 128 if decimal) | u8 width | i64 least
//   then:       groups of eight u64
//
// Word j of every group belongs to lane j, a stream of bits that holds cells j, j + 8, j + 16, ...
// from its low bits up. The lanes advance together, so one shift unpacks eight cells:
//
//   lane 0:  | cell 0 | cell 8 | cell 16 | ... | cell 128 (the next block's width) | ...
//   lane 1:  | cell 1 | cell 9 | cell 17 | ... | cell 129                          | ...
#pragma once

#include <array>

#include "mimsy/packing/bytes.h"
#include "mimsy/packing/rows.h"

namespace mimsy::packing {

inline constexpr size_t kBlockCells = 128;

// unpack_cells() may read this many bytes past its input, and write 7 cells past its output.
inline constexpr size_t kUnpackSlack = 128;

void pack_cells(CellType type, std::span<const Cell> cells, Bytes& out);

// Unpacks cells [begin, end) of the `count` in `packed`. `begin` must start a block.
void unpack_cells(ByteView packed, size_t count, size_t begin, size_t end, Cell* out);

// The size of the blocks' headers, which come first.
size_t block_headers_size(size_t count);
// Which of the other bytes unpack_cells() would use. This reads only the headers.
ByteRange bytes_of_cells(ByteView packed, size_t count, size_t begin, size_t end);

// Turns integer cells into doubles, in place. It too may overrun `cells` by up to 7 cells.
void integers_to_floats(Cell* cells, size_t count);

inline constexpr size_t kStreamLanes = 8;
inline constexpr size_t kGroupBytes = kStreamLanes * sizeof(uint64_t);

// Each is exact as a double, so dividing by a power rounds just as parsing the decimal does.
inline constexpr std::array<double, 19> kPowersOfTen = {1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,
                                                        1e7,  1e8,  1e9,  1e10, 1e11, 1e12, 1e13,
                                                        1e14, 1e15, 1e16, 1e17, 1e18};

// Between 2^52 and 2^53 doubles count in ones, so an integer of under 51 bits converts to and from
// a double by adding this number's bits to it, with no instruction that a CPU might lack.
inline constexpr double kIntegerBias = 0x1.8p52;

struct Block {
  static constexpr size_t kStoredSize = 10;
  static constexpr uint8_t kDecimalFlag = 128;

  bool decimal = false;
  uint8_t scale = 0;
  uint8_t width = 0;
  uint64_t least = 0;

  // The number of bits that a block of `cells` cells adds to each lane.
  size_t lane_bits(size_t cells) const { return (cells + kStreamLanes - 1) / kStreamLanes * width; }

  // The bits in each lane before a block, given the headers of all the blocks.
  static size_t lane_bits_before(ByteView headers, size_t block) {
    size_t widths = 0;
    for (size_t i = 0; i < block; ++i) widths += static_cast<uint8_t>(headers[i * kStoredSize + 1]);
    return widths * (kBlockCells / kStreamLanes);
  }

  void write(Bytes& out) const {
    append_number<uint8_t>(out, scale + (decimal ? kDecimalFlag : 0));
    append_number(out, width);
    append_number(out, least);
  }

  static Block read(ByteReader& in) {
    Block block;
    const auto form = in.number<uint8_t>();
    block.decimal = form >= kDecimalFlag;
    block.scale = form % kDecimalFlag;
    block.width = in.number<uint8_t>();
    block.least = in.number<uint64_t>();
    if (block.width > 64 || block.scale >= (block.decimal ? kPowersOfTen.size() : 64)) {
      throw_corrupt("a block has an unknown form");
    }
    return block;
  }
};

}  // namespace mimsy::packing
