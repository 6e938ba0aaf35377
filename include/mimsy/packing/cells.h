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

#include "mimsy/packing/bytes.h"
#include "mimsy/packing/rows.h"

namespace mimsy::packing {

inline constexpr size_t kBlockCells = 128;

// unpack_cells() may read this many bytes past its input, and write 7 cells past its output.
inline constexpr size_t kUnpackSlack = 128;

void pack_cells(CellType type, std::span<const Cell> cells, Bytes& out);

// Unpacks cells [begin, end) of the `count` in `packed`. `begin` must start a block.
void unpack_cells(ByteView packed, size_t count, size_t begin, size_t end, Cell* out);

// Turns integer cells into doubles, in place. It too may overrun `cells` by up to 7 cells.
void integers_to_floats(Cell* cells, size_t count);

}  // namespace mimsy::packing
