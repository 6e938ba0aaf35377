// The run decoder. A run must give back its rows, and once it is damaged, with checksums to match,
// it may give anything but a crash.
#include "mimsy/packing/run.h"

#include "fuzz.h"

namespace mimsy {
namespace {

using namespace packing;

constexpr std::array kTypes{CellType::kFloat, CellType::kInteger};

Rows rows_from(Input& input) {
  Rows rows(kTypes.size());
  Day day = std::array{kFirstDay, 730000, kLastDay - 3000}[input.below(3)];
  const double scale = std::pow(10, input.below(20));
  for (size_t left = 1 + input.below(600); left != 0; --left) {
    const size_t row = rows.add(day += 1 + static_cast<Day>(input.below(5)));
    for (size_t column = 0; column < kTypes.size(); ++column) {
      const size_t kind = input.below(4);
      if (kind == 3) continue;
      rows.set(row, column,
               kind == 0   ? std::bit_cast<Cell>(input.number<int16_t>() / scale)
               : kind == 1 ? input.number<uint8_t>()
                           : input.number<Cell>());
    }
  }
  return rows;
}

Rows unpack(ByteView bytes, size_t first_row) {
  const ByteView start = ByteReader(bytes).take(RunHeader::size_of(bytes));
  RunHeader header = RunHeader::read(start, checksum(start));
  first_row %= header.days.size() + 1;
  Rows rows(kTypes.size(), header.days.slice(first_row, header.days.size()).list());
  for (size_t i = 0; i < std::min(kTypes.size(), header.columns.size()); ++i) {
    RunHeader::Extent& extent = header.columns[i];
    const ByteView own = ByteReader(bytes).take(extent.offset + extent.size).last(extent.size);
    Bytes padded(own.size() + kUnpackSlack);
    std::ranges::copy(own, padded.begin());
    PackedColumn(header.days.size(), kTypes[i], ByteView(padded).first(own.size()))
        .fill(first_row, rows, i);
  }
  return rows;
}

}  // namespace

void fuzz(Input& input) {
  const size_t first_row = input.below(600);
  const Rows rows = rows_from(input);
  const Bytes bytes = pack_run("IBM", kTypes, rows, 0, rows.size()).bytes;
  expect(std::ranges::equal(unpack(bytes, 0).words(), rows.words()));
  attempt([&] { unpack(input.damage(bytes), first_row); });
}

}  // namespace mimsy
