// The description of a block of packed cells; see cells.h.
#pragma once

#include <array>

#include "mimsy/packing/cells.h"

namespace mimsy::packing {

inline constexpr size_t kStreamLanes = 8;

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
