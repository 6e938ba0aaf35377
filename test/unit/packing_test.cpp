// The stored format.
#include <cmath>

#include "mimsy/packing/flat_series.h"
#include "mimsy/packing/run.h"
#include "mimsy/packing/stretches.h"
#include "mimsy/text.h"
#include "support.h"

namespace mimsy::packing {
namespace {

ON_EVERY_TARGET(Packing);

constexpr std::array kTypes{CellType::kFloat, CellType::kInteger};

Rows unpack_run(const PackedRun& run) {
  Bytes padded = run.bytes;
  padded.resize(padded.size() + kUnpackSlack);
  const ByteView bytes = ByteView(padded).first(run.bytes.size());
  const RunHeader header =
      RunHeader::read(ByteReader(bytes).take(RunHeader::size_of(bytes)), run.stamp);
  Rows rows(kTypes.size());
  header.days.for_each([&](Day day) { rows.add(day); });
  for (size_t i = 0; i < kTypes.size(); ++i) {
    const RunHeader::Extent& extent = header.columns[i];
    const ByteView column = bytes.subspan(extent.offset, extent.size);
    if (!header.matches(i, column)) throw_corrupt("a column fails its checksum");
    PackedColumn(header.days.size(), kTypes[i], column).fill(0, rows, i);
  }
  return rows;
}

PackedRun sample_run() {
  Rows rows(kTypes.size());
  for (int i = 0; i < 9; ++i) {
    rows.add(day("2020-01-01") + 2 * i);
    rows.set(i, 0, std::bit_cast<Cell>((13023 + i * i) / 100.0));
    if (i != 4) rows.set(i, 1, 11'253'050'000 + i * 1000L);
  }
  return pack_run("IBM", kTypes, rows, 0, rows.size());
}

TEST_P(Packing, EveryKindOfNumberComesBackBitForBit) {
  const std::array specials{0.0, -0.0, HUGE_VAL, -HUGE_VAL, 5e-324, 1.7e308, 0.1, std::nan("7")};
  const auto make = [&](size_t kind, size_t scale) -> Cell {
    const auto integer = static_cast<int64_t>(random_()) >> (14 + scale * 7 % 49);
    switch (kind) {
      case 0: return std::bit_cast<Cell>(*parse_double(fmt::format("{}e-{}", integer, scale)));
      case 1: return std::bit_cast<Cell>(double{static_cast<float>(integer) / 7});
      case 2: return std::bit_cast<Cell>(specials[below(specials.size())]);
      case 3: return integer;
      default: return random_();
    }
  };
  for (int round = 0; round < 400; ++round) {
    const size_t kind = below(5);
    const size_t scale = below(20);
    const size_t nulls = below(3) * 50;
    Rows rows(kTypes.size());
    for (size_t row = 0, count = 1 + below(600); row < count; ++row) {
      rows.add(static_cast<Day>(3 * row + below(3)));
      for (size_t column = 0; column < kTypes.size(); ++column) {
        if (below(100) >= nulls) rows.set(row, column, make(below(300) == 0 ? 2 : kind, scale));
      }
    }
    const Rows unpacked = unpack_run(pack_run("X", kTypes, rows, 0, rows.size()));
    ASSERT_TRUE(std::ranges::equal(unpacked.words(), rows.words())) << kind << " " << scale;
  }
}

TEST_P(Packing, SomeRowsNeedOnlyTheHeadAndTheirStretches) {
  for (int round = 0; round < 200; ++round) {
    const size_t nulls = below(2) * 30;
    Rows rows(1);
    for (size_t row = 0, count = 50 + below(3000); row < count; ++row) {
      rows.add(static_cast<Day>(row));
      const double cents = static_cast<double>(below(1 + row / 128 % 5 * 999)) / 100;
      if (row == 0 || below(100) >= nulls) rows.set(row, 0, std::bit_cast<Cell>(cents));
    }
    const PackedRun run = pack_run("X", std::span(kTypes).first(1), rows, 0, rows.size());
    const ByteView whole = ByteView(run.bytes).subspan(RunHeader::size_of(run.bytes));
    const Stretches stretches(whole, PackedColumn(rows.size(), kTypes[0], whole).head_size());

    Bytes part(whole.size() + kUnpackSlack, std::byte{0xa5});
    std::ranges::copy(stretches.head(), part.begin());
    const PackedColumn column(rows.size(), kTypes[0], ByteView(part).first(whole.size()));
    const size_t begin = below(rows.size());
    const size_t end = begin + 1 + below(std::min<size_t>(rows.size() - begin, 300));
    const ByteRange needed = stretches.covering(column.bytes_of_rows(begin, end));
    ASSERT_LE(needed.size, 4 * Stretches::kStretchBytes);
    std::ranges::copy(whole.subspan(needed.offset, needed.size), &part[needed.offset]);
    ASSERT_TRUE(stretches.match(part.data(), needed));
    Rows read(1, rows.days(begin, end));
    column.fill(begin, read, 0);
    for (size_t row = begin; row < end; ++row)
      ASSERT_EQ(read.cell(row - begin, 0), rows.cell(row, 0));

    if (needed.size == 0) continue;
    part[needed.offset + below(needed.size)] ^= std::byte{4};
    ASSERT_FALSE(stretches.match(part.data(), needed));
  }
}

TEST_P(Packing, CentPricesTakeUnderTwoBytes) {
  std::vector<Cell> cells;
  for (size_t cents = 10'000; cells.size() < 4000; cents += below(201) - 99) {
    cells.push_back(std::bit_cast<Cell>(static_cast<double>(cents) / 100));
  }
  Bytes bytes;
  pack_cells(CellType::kFloat, cells, bytes);
  EXPECT_LT(bytes.size(), 2 * cells.size());
}

TEST_P(Packing, AnyFlippedBitIsAnError) {
  const PackedRun run = sample_run();
  for (size_t bit = 0; bit < run.bytes.size() * 8; ++bit) {
    PackedRun damaged = run;
    damaged.bytes[bit / 8] ^= std::byte{1} << (bit % 8);
    ASSERT_STREQ(error_from([&] { unpack_run(damaged); }).state.code, "XX001") << bit;
  }
}

// If this fails the format has changed, and needs a new version and a way to read the old one.
TEST_P(Packing, FormatVersion1IsFixed) {
  const PackedRun run = sample_run();
  EXPECT_EQ(run.bytes.size(), 209);
  EXPECT_EQ(run.stamp, 3315928041168780773U);
}

TEST(FlatSeries, ComesBackWholeOrNotAtAll) {
  const Series series = parse_series("{0001-01-01: -1.5, 2020-02-29: 2, 9999-12-31: 3e300}");
  Bytes bytes(flat_size(series));
  flatten(series, bytes.data());
  EXPECT_EQ(format_series(unflatten(bytes)), format_series(series));
  bytes.pop_back();
  EXPECT_STREQ(error_from([&] { unflatten(bytes); }).state.code, "XX001");
}

}  // namespace
}  // namespace mimsy::packing
