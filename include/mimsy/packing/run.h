// The run: consecutive rows of one symbol, packed by column. This module owns these bytes.
//
//   header   u16 format version | u16 columns | u16 day words | u16 removed days
//            u16 symbol bytes | u32 first word
//            the day words, as Days holds them
//            per removed day, in order: i32 day       (only a patch has any; see fastarray/runs.h)
//            per column: u32 size | u64 checksum
//            the symbol
//   columns  one after another; one with only NULLs has size 0
//
//   column   u8 CellType | u8 flags (1: has NULLs, 2: may hold an infinity or a NaN)
//            if it has NULLs, a bit per row in u64 words, set for a value
//            its values (see cells.h)
//
// The checksum of the header is the run's *stamp*. It covers the columns' checksums, so two runs
// with one stamp have the same content, and one column is checked without reading the others.
#pragma once

#include <string>

#include "mimsy/packing/cells.h"
#include "mimsy/series/days.h"

namespace mimsy::packing {

inline constexpr size_t kMostRunRows = 8191;
inline constexpr Day kLongestRunSpan = 16384;
inline constexpr size_t kMostRunBytes = 4'000'000;

// The most rows for which a run of so many columns stays within kMostRunBytes.
size_t run_capacity(size_t columns);

struct PackedRun {
  uint64_t stamp;
  Bytes bytes;
};

// Packs rows [begin, end), which must be in order of day and within the limits above.
PackedRun pack_run(std::string_view symbol, std::span<const CellType> types, const Rows& rows,
                   size_t begin, size_t end, std::span<const Day> removed = {});

struct RunHeader {
  struct Extent {
    uint32_t offset;
    uint32_t size;
    uint64_t checksum;
  };

  static constexpr size_t kFixedSize = 14;
  // The size of the whole header, worked out from the first kFixedSize bytes of a run.
  static size_t size_of(ByteView start);
  static RunHeader read(ByteView bytes, uint64_t stamp);

  bool matches(size_t column, ByteView bytes) const {
    return bytes.empty() || checksum(bytes) == columns[column].checksum;
  }

  std::string symbol;
  Days days;
  std::vector<Day> removed;
  std::vector<Extent> columns;
};

// A view of one column's bytes, which must be followed by kUnpackSlack readable bytes. The caller
// verifies them: either all, or the head and the bytes of the rows that it will unpack.
class PackedColumn {
 public:
  PackedColumn(size_t rows, CellType type, ByteView bytes);

  // The head is all that comes before the packed values.
  size_t head_size() const { return cells_at_ + block_headers_size(count_); }
  ByteRange bytes_of_rows(size_t begin, size_t end) const;

  bool has_nulls() const { return count_ != rows_; }
  bool all_finite() const { return all_finite_; }
  // A bit per row, set for a value. Only for a column that has NULLs.
  const Bits& present() const { return present_; }

  size_t values_before(size_t row) const;
  // Unpacks the values [begin, end), not counting NULLs. `begin` must start a block.
  void unpack(size_t begin, size_t end, Cell* out) const;

  // Sets `column` of `out`, whose rows stand for those of the run from `first_row` on.
  void fill(size_t first_row, Rows& out, size_t column) const;

 private:
  size_t rows_;
  size_t count_ = 0;
  bool all_finite_ = true;
  Bits present_;
  size_t cells_at_ = 0;
  ByteView cells_;
};

}  // namespace mimsy::packing
