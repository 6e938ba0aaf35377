// Reads symbols' columns as series, without forming rows.
#include "mimsy/fastarray/column_reader.h"

#include <algorithm>
#include <array>

#include "mimsy/fastarray/runs.h"

namespace mimsy::fastarray {
namespace {

class SeriesBuilder {
 public:
  // Unpacking starts on a block, so it may give one block more than is asked for.
  explicit SeriesBuilder(size_t rows) : values_(rows + packing::kBlockCells) {}

  void add(const RunColumn& column, const Days& row_days, size_t begin, size_t end) {
    const size_t first = column->values_before(begin);
    const size_t last = column->values_before(end);
    if (first == last) return;
    const size_t extra = first % packing::kBlockCells;
    column->unpack(first - extra, last, next_cell());
    if (extra != 0) std::copy_n(next_cell() + extra, last - first, next_cell());
    add_days(column->has_nulls() ? row_days.pick(column->present()).slice(first, last)
                                 : row_days.slice(first, last));
    finite_ = finite_ && column->all_finite();
  }

  void add_constant(Cell cell, Days days) {
    std::fill_n(next_cell(), days.size(), cell);
    add_days(std::move(days));
    finite_ = false;
  }

  Series finish(CellType type, ReadAs form) {
    Values values = values_.slice(0, days_.size());
    if (form == ReadAs::kCells) return {std::move(days_), std::move(values)};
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

size_t rows_before(std::span<const Segment> segments, Day day) {
  size_t count = 0;
  for (const auto& [run, begin, end] : segments) {
    count += std::clamp(run->days().count_before(day), begin, end) - begin;
  }
  return count;
}

}  // namespace

Days days_in(std::span<const Run> runs, DayRange range) {
  Days days;
  for (const auto& [run, begin, end] : segments_of(runs, range))
    days = days | run->days().slice(begin, end);
  return days;
}

PartialSeries read_series(std::span<const Run> runs, const Column& column, Focus focus,
                          const GetColumn& get, ReadAs form) {
  const std::vector<Segment> segments = segments_of(runs, {});
  const size_t total = rows_before(segments, kLastDay + 1);
  const size_t before = rows_before(segments, focus.range.first);
  const size_t up_to = rows_before(segments, focus.range.last + 1);
  if (before == up_to && !focus.wants_margin_alone) return {{}, focus.range};
  const size_t begin = before - std::min(before, focus.margin);
  const size_t end = std::clamp(up_to + focus.margin, begin, total);

  SeriesBuilder builder(end - begin);
  // Segments alternate between the patch and one plain run at a time.
  std::array<std::pair<const Run*, std::optional<RunColumn>>, 2> in_hand{};
  size_t passed = 0;
  for (const Segment& segment : segments) {
    const size_t start = std::exchange(passed, passed + segment.end - segment.begin);
    const size_t from = segment.begin + std::clamp(begin, start, passed) - start;
    const size_t to = segment.begin + std::clamp(end, start, passed) - start;
    if (from == to) continue;
    const Run& run = *segment.run;
    if (column.index < run.header.columns.size()) {
      auto& [owner, cells] = in_hand[run.is_patch() ? 1 : 0];
      if (std::exchange(owner, &run) != &run) cells = get(run);
      builder.add(*cells, run.days(), from, to);
    } else if (column.missing) {
      builder.add_constant(*column.missing, run.days().slice(from, to));
    }
  }
  Series series = builder.finish(column.cell_type(), form);
  const DayRange range = range_covered_by(series.days, {begin > 0, end < total});
  return {std::move(series), range};
}

}  // namespace mimsy::fastarray
