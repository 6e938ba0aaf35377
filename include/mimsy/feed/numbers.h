// Numbers as files write them.
#pragma once

#include <array>
#include <bit>
#include <cmath>
#include <cstdint>
#include <cstring>
#include <optional>
#include <string_view>

namespace mimsy::feed {

enum class DecimalMark { kPoint, kComma };

// An empty cell, or a usual spelling of "no value".
bool is_missing(std::string_view cell);

// The fast path for a cell of a few digits and a point, with no branch per digit. It gives NaN for
// any other cell. Eight bytes from the cell's start must be readable.
inline double read_short_number(std::string_view cell) {
  constexpr uint64_t kOnes = 0x0101'0101'0101'0101;
  static constexpr std::array kDivisors{1e7, 1e6, 1e5, 1e4, 1e3, 1e2, 1e1, 1e0, 1e0};
  if (cell.size() < 2 || cell.size() > 8) return NAN;
  uint64_t word = 0;
  std::memcpy(&word, cell.data(), sizeof word);
  // Each digit becomes its value, with the last in the top byte and zeros before the first.
  word = (word ^ (kOnes * '0')) << (64 - 8 * cell.size());
  const uint64_t others = word ^ (kOnes * ('.' ^ '0'));
  const int point = std::countr_zero((others - kOnes) & ~others & (kOnes << 7)) / 8;
  const uint64_t before = point == 8 ? 0 : (uint64_t{1} << (8 * point)) - 1;
  const uint64_t after = point == 8 ? ~uint64_t{0} : ~before << 8;
  word = (word & after) | (word & before) << 8;
  if (((word | (word + kOnes * 6)) & (kOnes * 0xf0)) != 0) return NAN;
  word = (word * 10 + (word >> 8)) & 0x00ff'00ff'00ff'00ff;
  word = (word * 100 + (word >> 16)) & 0x0000'ffff'0000'ffff;
  // The integer and the power of ten are both exact, so the quotient is correctly rounded.
  return static_cast<uint32_t>(word * 10000 + (word >> 32)) / kDivisors[point];
}

// Allows a currency, marks between groups of digits, brackets for a minus, K, M, B or T, and a
// percent sign, which changes nothing. The result is finite.
std::optional<double> read_number(std::string_view cell, DecimalMark mark);

// Whether the cell is a number with either a decimal point or a decimal comma.
bool is_number(std::string_view cell);

// New shares for each old one: 2, 2:1, 2/1 or 2-for-1.
std::optional<double> read_ratio(std::string_view cell, DecimalMark mark);

}  // namespace mimsy::feed
