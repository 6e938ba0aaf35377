// Reads one column of one symbol as a series.
#include "mimsy/fastarray/column_reader.h"

#include <algorithm>

namespace mimsy::fastarray {
namespace {

class SeriesBuilder {
 public:
  // Unpacking starts on a block, so it may give one block more than is asked for.
  explicit SeriesBuilder(size_t rows) : values_(rows + packing::kBlockCells) {}

  void add(const packing::PackedColumn& column, const Days& row_days, size_t begin, size_t end) {
    const auto [first, last] = column.values_of(begin, end);
    column.unpack(first, last, next_cell());
    add_days(column.has_nulls() ? row_days.pick(column.present()).slice(first, last)
                                : row_days.slice(first, last));
    finite_ = finite_ && column.all_finite();
  }

  void add_constant(Cell cell, Days days) {
    std::fill_n(next_cell(), days.size(), cell);
    add_days(std::move(days));
    finite_ = false;
  }

  Series finish(CellType type) {
    Values values = values_.slice(0, days_.size());
    if (type == CellType::kInteger) {
      packing::integers_to_floats(reinterpret_cast<Cell*>(values.data()), values.size());
    }
    return finite_ ? Series{std::move(days_), std::move(values)} : keep_finite(days_, values);
  }

 private:
  Cell* next_cell() { return reinterpret_cast<Cell*>(values_.data() + days_.size()); }
  void add_days(Days days) { days_ = days_.empty() ? std::move(days) : days_ | days; }

  Days days_;
  Values values_;
  bool finite_ = true;
};

size_t rows_before(std::span<const Run> runs, Day day) {
  size_t count = 0;
  for (const Run& run : runs) count += run.days().count_before(day);
  return count;
}

}  // namespace

ColumnExcerpt read_series(Store& store, std::span<const Run> runs, size_t index,
                          const Column& column, Focus focus) {
  const size_t total = rows_before(runs, kLastDay + 1);
  const size_t before = rows_before(runs, focus.range.first);
  const size_t begin = before - std::min(before, focus.margin);
  const size_t end =
      std::clamp(rows_before(runs, focus.range.last + 1) + focus.margin, begin, total);

  SeriesBuilder builder(end - begin);
  size_t run_start = 0;
  for (const Run& run : runs) {
    const size_t from = std::clamp(begin, run_start, run_start + run.size()) - run_start;
    const size_t to = std::clamp(end, run_start, run_start + run.size()) - run_start;
    run_start += run.size();
    if (from == to) continue;
    if (index < run.header.columns.size()) {
      builder.add(read_column(store, run, index, column.cell_type()), run.days(), from, to);
    } else if (column.missing) {
      builder.add_constant(*column.missing, run.days().slice(from, to));
    }
  }
  return {builder.finish(column.cell_type()), {begin > 0, end < total}};
}

}  // namespace mimsy::fastarray
