// Reads symbols' columns as series, without forming rows.
#include "mimsy/fastarray/column_reader.h"

#include <algorithm>
#include <array>

namespace mimsy::fastarray {
namespace {

// Rows [begin, end) of a symbol.
struct RowRange {
  size_t begin;
  size_t end;
};

std::optional<RowRange> rows_for(const Days& days, Focus focus) {
  const size_t before = days.count_before(focus.range.first);
  const size_t up_to = days.count_before(focus.range.last + 1);
  if (before == up_to && !focus.wants_margin_alone) return {};
  const size_t begin = before - std::min(before, focus.margin);
  return RowRange{begin, std::clamp(up_to + focus.margin, begin, days.size())};
}

// Calls `visit` with the part of each segment that is among `rows`.
template <class Visit>
void for_each_segment(const SymbolRuns& symbol, RowRange rows, Visit visit) {
  size_t passed = 0;
  for (const Segment& segment : symbol.segments) {
    const size_t start = std::exchange(passed, passed + segment.end - segment.begin);
    const size_t from = segment.begin + std::clamp(rows.begin, start, passed) - start;
    const size_t to = segment.begin + std::clamp(rows.end, start, passed) - start;
    if (from != to) visit(Segment{segment.run, from, to});
  }
}

class SeriesBuilder {
 public:
  // `days` are those of all the rows. Unpacking starts on a block, so it may give one block more.
  explicit SeriesBuilder(Days days)
      : days_(std::move(days)), values_(days_.size() + 2 * packing::kBlockCells) {}

  void add(const packing::PackedColumn& column, const Segment& rows) {
    const size_t first = column.values_before(rows.begin);
    const size_t last = column.values_before(rows.end);
    if (column.has_nulls()) drop(days_of(rows) - rows.run->days().pick(column.present()));
    if (first == last) return;
    const size_t extra = first % packing::kBlockCells;
    column.unpack(first - extra, last, next_cell());
    if (end_ == 0) {
      begin_ = end_ = extra;
    } else if (extra != 0) {
      std::copy_n(next_cell() + extra, last - first, next_cell());
    }
    end_ += last - first;
    finite_ = finite_ && column.all_finite();
  }

  void add_constant(std::optional<Cell> cell, const Segment& rows) {
    if (!cell) return drop(days_of(rows));
    std::fill_n(next_cell(), rows.end - rows.begin, *cell);
    end_ += rows.end - rows.begin;
    finite_ = false;
  }

  Series finish(CellType type, ReadAs form) {
    Values values = values_.slice(begin_, end_);
    if (form == ReadAs::kCells) return {std::move(days_), std::move(values)};
    if (type == CellType::kInteger) {
      packing::integers_to_floats(reinterpret_cast<Cell*>(values.data()), values.size());
    }
    return finite_ ? Series{std::move(days_), std::move(values)} : keep_finite(days_, values);
  }

 private:
  static Days days_of(const Segment& rows) { return rows.run->days().slice(rows.begin, rows.end); }
  void drop(const Days& without_value) { days_ = days_ - without_value; }
  Cell* next_cell() { return reinterpret_cast<Cell*>(values_.data() + end_); }

  Days days_;
  Values values_;
  size_t begin_ = 0;
  size_t end_ = 0;
  bool finite_ = true;
};

}  // namespace

PartialSeries read_series(const SymbolRuns& symbol, const Column& column, Focus focus,
                          const GetColumn& get, ReadAs form) {
  const std::optional<RowRange> wanted = rows_for(symbol.days, focus);
  if (!wanted) return {{}, focus.range};
  const auto has_only_nulls = [&](const Run& run) {
    return column.index < run.header.columns.size() && run.header.columns[column.index].size == 0;
  };
  if (std::ranges::all_of(symbol.runs, has_only_nulls)) return {};
  Days days = symbol.days.slice(wanted->begin, wanted->end);
  const Day last = days.last();
  SeriesBuilder builder(std::move(days));
  // Segments alternate between the patch and one plain run at a time.
  std::array<std::pair<const Run*, std::optional<RunColumn>>, 2> in_hand{};
  for_each_segment(symbol, *wanted, [&](const Segment& rows) {
    const Run& run = *rows.run;
    if (column.index >= run.header.columns.size())
      return builder.add_constant(column.missing, rows);
    auto& [owner, cells] = in_hand[run.is_patch() ? 1 : 0];
    if (std::exchange(owner, &run) != &run)
      cells = get({&run, rows.begin, run.days().count_before(last + 1)});
    builder.add(cells->packed, rows);
  });
  Series series = builder.finish(column.cell_type(), form);
  const DayRange range =
      range_covered_by(series.days, {wanted->begin > 0, wanted->end < symbol.days.size()});
  return {std::move(series), range};
}

void prefetch_series(const SymbolRuns& symbol, size_t column, Focus focus, Store* store) {
  if (const std::optional<RowRange> wanted = rows_for(symbol.days, focus)) {
    for_each_segment(symbol, *wanted,
                     [&](const Segment& rows) { prefetch_column(rows, column, store); });
  }
}

}  // namespace mimsy::fastarray
