// The run: consecutive rows of one symbol, packed by column.
#include "mimsy/packing/run.h"

#include <algorithm>
#include <cmath>

#include "mimsy/error.h"
#include "mimsy/series/values.h"

namespace mimsy::packing {
namespace {

constexpr uint16_t kFormatVersion = 1;
constexpr size_t kExtentSize = 12;
constexpr uint8_t kHasNulls = 1;
constexpr uint8_t kNotFinite = 2;

struct Counts {
  size_t columns;
  size_t day_words;
  size_t removed_days;
  size_t symbol_bytes;
  size_t first_word;
};

Counts read_counts(ByteReader& in) {
  const auto version = in.number<uint16_t>();
  if (version != kFormatVersion) {
    throw Error(sqlstate::kCorrupt, "stored data has the unknown format version {}", version)
        .with_hint("It is damaged, or was written by a newer release of Mimsy.");
  }
  return {in.number<uint16_t>(), in.number<uint16_t>(), in.number<uint16_t>(),
          in.number<uint16_t>(), in.number<uint32_t>()};
}

void pack_column(CellType type, const Rows& rows, size_t begin, size_t end, size_t column,
                 Bytes& out) {
  Values buffer(end - begin);
  auto* cells = reinterpret_cast<Cell*>(buffer.data());
  size_t count = 0;
  Bits present(words_for(end - begin));
  bool finite = true;
  for (size_t first = begin; first < end; first += 64) {
    uint64_t word = 0;
    for (size_t row = first; row < std::min(first + 64, end); ++row) {
      const std::optional<Cell> cell = rows.cell(row, column);
      if (!cell) continue;
      cells[count++] = *cell;
      word |= uint64_t{1} << (row - first);
      finite &= std::isfinite(std::bit_cast<double>(*cell));
    }
    present[(first - begin) / 64] = word;
  }
  if (count == 0) return;
  const bool has_nulls = count != end - begin;
  finite |= type == CellType::kInteger;
  append_number(out, type);
  append_number<uint8_t>(out, (has_nulls ? kHasNulls : 0) | (finite ? 0 : kNotFinite));
  if (has_nulls) append_bytes(out, std::as_bytes(std::span(present)));
  pack_cells(type, {cells, count}, out);
}

}  // namespace

size_t run_capacity(size_t columns) {
  // A cell takes under 9 bytes at worst; the rest allows for the overheads of short columns.
  return std::min(kMostRunRows, kMostRunBytes / (12 * std::max<size_t>(columns, 1)));
}

PackedRun pack_run(std::string_view symbol, std::span<const CellType> types, const Rows& rows,
                   size_t begin, size_t end, std::span<const Day> removed) {
  const Days days = Days::of(rows.days(begin, end));
  Bytes header;
  append_number(header, kFormatVersion);
  append_number<uint16_t>(header, types.size());
  append_number<uint16_t>(header, days.word_count());
  append_number<uint16_t>(header, removed.size());
  append_number<uint16_t>(header, symbol.size());
  append_number<uint32_t>(header, days.first_word());
  append_bytes(header, std::as_bytes(std::span<const uint64_t>(days.words())));
  append_bytes(header, std::as_bytes(removed));

  Bytes columns;
  for (size_t column = 0; column < types.size(); ++column) {
    const size_t start = columns.size();
    pack_column(types[column], rows, begin, end, column, columns);
    append_number<uint32_t>(header, columns.size() - start);
    append_number(header, checksum(ByteView(columns).subspan(start)));
  }
  append_bytes(header, std::as_bytes(std::span(symbol)));

  PackedRun run{checksum(header), std::move(header)};
  append_bytes(run.bytes, columns);
  return run;
}

size_t RunHeader::size_of(ByteView start) {
  ByteReader in(start);
  const Counts counts = read_counts(in);
  return kFixedSize + counts.day_words * sizeof(uint64_t) + counts.removed_days * sizeof(Day) +
         counts.columns * kExtentSize + counts.symbol_bytes;
}

RunHeader RunHeader::read(ByteView bytes, uint64_t stamp) {
  if (checksum(bytes) != stamp) throw_corrupt("a run's header fails its checksum");
  ByteReader in(bytes);
  const Counts counts = read_counts(in);
  if (counts.first_word > kLastDay / 64) throw_corrupt("a run starts outside the calendar");

  RunHeader header;
  header.days = Days(counts.first_word, in.words(counts.day_words));
  for (Day previous = kFirstDay - 1; header.removed.size() < counts.removed_days;) {
    const Day day = header.removed.emplace_back(in.number<Day>());
    if (day <= std::exchange(previous, day) || day > kLastDay)
      throw_corrupt("a day is out of place");
  }
  header.columns.resize(counts.columns);
  size_t offset = bytes.size();
  for (Extent& extent : header.columns) {
    extent = {static_cast<uint32_t>(offset), in.number<uint32_t>(), in.number<uint64_t>()};
    offset += extent.size;
  }
  header.symbol = in.text(counts.symbol_bytes);
  if (header.days.size() > kMostRunRows ||
      (!header.days.empty() && header.days.last() > kLastDay) || offset > kMostRunBytes) {
    throw_corrupt("a run has an impossible size");
  }
  return header;
}

PackedColumn::PackedColumn(size_t rows, CellType type, ByteView bytes) : rows_(rows) {
  if (bytes.empty()) return;
  ByteReader in(bytes);
  if (in.number<CellType>() != type) throw_corrupt("a column has the wrong type");
  const auto flags = in.number<uint8_t>();
  all_finite_ = (flags & kNotFinite) == 0;
  count_ = rows_;
  if ((flags & kHasNulls) != 0) {
    present_ = in.words(words_for(rows_));
    count_ = count_bits_before(present_, rows_);
  }
  cells_ = in.rest();
  cells_at_ = bytes.size() - cells_.size();
}

ByteRange PackedColumn::bytes_of_rows(size_t begin, size_t end) const {
  const auto [offset, size] =
      bytes_of_cells(cells_, count_, values_before(begin), values_before(end));
  return {cells_at_ + offset, size};
}

size_t PackedColumn::values_before(size_t row) const {
  return has_nulls() ? count_bits_before(present_, row) : row;
}

void PackedColumn::unpack(size_t begin, size_t end, Cell* out) const {
  unpack_cells(cells_, count_, begin, end, out);
}

void PackedColumn::fill(size_t first_row, Rows& out, size_t column) const {
  if (count_ == 0) return;
  const size_t rows = out.size();
  const size_t begin = values_before(first_row) / kBlockCells * kBlockCells;
  const size_t end = values_before(first_row + rows);
  std::vector<Cell> cells(end - begin + 8);
  unpack(begin, end, cells.data());
  const Cell* next = &cells[values_before(first_row) - begin];
  for (size_t row = 0; row < rows; ++row) {
    if (!has_nulls() || test_bit(present_, first_row + row)) out.set(row, column, *next++);
  }
}

}  // namespace mimsy::packing
