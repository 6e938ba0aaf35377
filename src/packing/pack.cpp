// Packs cells, choosing the narrower form for each block.
#include <algorithm>
#include <cmath>

#include "mimsy/packing/block.h"

namespace mimsy::packing {
namespace {

struct Integers {
  Block block;
  std::array<int64_t, kBlockCells> values{};

  void measure(size_t count) {
    const auto [least, most] = std::ranges::minmax(std::span(values).first(count));
    block.least = least;
    block.width = std::bit_width(static_cast<uint64_t>(most) - block.least);
  }
};

// Whether integer / 10^scale gives back every bit of the cell.
bool to_decimal(Cell cell, size_t scale, int64_t& integer) {
  const double scaled = std::bit_cast<double>(cell) * kPowersOfTen[scale];
  if (!(std::abs(scaled) < 0x1p50)) return false;
  integer = std::bit_cast<int64_t>(scaled + kIntegerBias) - std::bit_cast<int64_t>(kIntegerBias);
  return std::bit_cast<Cell>(static_cast<double>(integer) / kPowersOfTen[scale]) == cell;
}

std::optional<Integers> as_decimals(std::span<const Cell> cells) {
  Integers result{{.decimal = true}};
  for (size_t i = 0; i < cells.size();) {
    if (to_decimal(cells[i], result.block.scale, result.values[i])) {
      ++i;
    } else if (++result.block.scale < kPowersOfTen.size()) {
      i = 0;
    } else {
      return {};
    }
  }
  result.measure(cells.size());
  return result;
}

Integers as_shifted(std::span<const Cell> cells) {
  Cell used = Cell{1} << 63;
  for (const Cell cell : cells) used |= cell;
  Integers result{{.scale = static_cast<uint8_t>(std::countr_zero(used))}};
  for (size_t i = 0; i < cells.size(); ++i) {
    result.values[i] = static_cast<int64_t>(cells[i]) >> result.block.scale;
  }
  result.measure(cells.size());
  return result;
}

class Stream {
 public:
  void add(const Integers& integers, size_t count) {
    const Block& block = integers.block;
    words_.resize(((bits_ + block.lane_bits(count)) / 64 + 2) * kStreamLanes);
    for (size_t i = 0; i < count; i += kStreamLanes, bits_ += block.width) {
      uint64_t* group = &words_[bits_ / 64 * kStreamLanes];
      for (size_t lane = 0; lane < std::min(kStreamLanes, count - i); ++lane) {
        const uint64_t excess = integers.values[i + lane] - block.least;
        group[lane] |= excess << (bits_ % 64);
        group[lane + kStreamLanes] |= (excess >> 1) >> (63 - bits_ % 64);
      }
    }
  }

  ByteView bytes() const {
    return std::as_bytes(std::span(words_).first(words_for(bits_) * kStreamLanes));
  }

 private:
  std::vector<uint64_t> words_;
  size_t bits_ = 0;
};

}  // namespace

void pack_cells(CellType type, std::span<const Cell> cells, Bytes& out) {
  Stream stream;
  for (size_t begin = 0; begin < cells.size(); begin += kBlockCells) {
    const auto block = cells.subspan(begin, std::min(kBlockCells, cells.size() - begin));
    const Integers shifted = as_shifted(block);
    const auto decimals = type == CellType::kFloat ? as_decimals(block) : std::nullopt;
    const Integers& best =
        decimals && decimals->block.width < shifted.block.width ? *decimals : shifted;
    best.block.write(out);
    stream.add(best, block.size());
  }
  append_bytes(out, stream.bytes());
}

}  // namespace mimsy::packing
