// Reads symbols' columns as series, without forming rows, and looks ahead in a scan of many.
#include "mimsy/fastarray/column_reader.h"

#include <algorithm>
#include <array>

#include "mimsy/fastarray/runs.h"

namespace mimsy::fastarray {
namespace {

// Its index entries would take more than about 16 MB.
constexpr BlockNumber kMostPagesToList = 800'000;
// For its header and one column.
constexpr size_t kUsualPagesForStock = 3;

}  // namespace

std::vector<std::string> RunFinder::symbols(Store& store, Snapshot snapshot) {
  if (!symbols_) {
    symbols_ = list_symbols(store, snapshot);
    pages_ = store.pages();
  }
  std::vector<std::string> names(symbols_->size());
  std::ranges::transform(*symbols_, names.begin(), &Symbol::name);
  return names;
}

const Symbol* RunFinder::listed(std::string_view name) const {
  if (!symbols_) return nullptr;
  // A query reads a stock's properties one after another, and then the next stock's.
  for (const size_t likely : {next_ - 1, next_}) {
    if (likely < symbols_->size() && (*symbols_)[likely].name == name) return &(*symbols_)[likely];
  }
  const auto found = std::ranges::lower_bound(*symbols_, name, {}, &Symbol::name);
  return found != symbols_->end() && found->name == name ? &*found : nullptr;
}

void RunFinder::read_index(Store& store, Snapshot snapshot) {
  entries_ =
      pages_ <= kMostPagesToList ? store.entries(UINT32_MAX, snapshot) : std::vector<IndexEntry>();
  for (const Symbol& symbol : *symbols_) {
    const auto is_before = [&](const IndexEntry& entry) { return entry.key.owner < symbol.id; };
    const auto is_past = [&](const IndexEntry& entry) { return entry.key.owner > symbol.id; };
    const auto begin = std::ranges::partition_point(*entries_, is_before);
    entries_by_symbol_.emplace_back(begin, std::find_if(begin, entries_->end(), is_past));
  }
}

void RunFinder::fill_window(Store& store, size_t first, size_t count, Snapshot snapshot) {
  if (!entries_) read_index(store, snapshot);
  count = std::min(count, symbols_->size() - first);
  prefetch_headers(store, std::span(entries_by_symbol_).subspan(first, count));
  window_.clear();
  first_ = first;
  for (size_t i = first; i < first + count; ++i) {
    window_.push_back(entries_->empty() ? find_runs(store, (*symbols_)[i].id, {}, snapshot)
                                        : runs_from(store, entries_by_symbol_[i], snapshot));
  }
}

std::span<const Run> RunFinder::find(Store& store, std::string_view symbol, Snapshot snapshot) {
  const Symbol* known = listed(symbol);
  if (known == nullptr) {
    if (unlisted_.empty() || unlisted_.front().header.symbol != symbol) {
      unlisted_ = find_runs(store, symbol, {}, snapshot);
    }
    return unlisted_;
  }
  store.begin_bulk_read(std::min<size_t>(kUsualPagesForStock * symbols_->size(), pages_));
  const size_t index = known - symbols_->data();
  if (index - first_ >= window_.size()) {
    // A scan may skip a few stocks, and one that is shared takes them in such windows.
    const size_t into_window = index % kLookAhead;
    const bool is_scan = into_window == 0 || index - next_ < 4;
    fill_window(store, index, is_scan ? kLookAhead - into_window : 1, snapshot);
  }
  next_ = index + 1;
  return window_[index - first_];
}

void RunFinder::prefetch_next(Store& store, size_t column, DayRange range) const {
  if (next_ - first_ >= window_.size()) return;
  for (const Run& run : window_[next_ - first_]) {
    if (run.size() != 0 && run.last_day >= range.first && run.days().first() <= range.last) {
      prefetch_column(store, run, column);
    }
  }
}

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

size_t rows_before(std::span<const Segment> segments, Day day) {
  size_t count = 0;
  for (const auto& [run, begin, end] : segments) {
    count += std::clamp(run->days().count_before(day), begin, end) - begin;
  }
  return count;
}

}  // namespace

PartialSeries read_series(std::span<const Run> runs, const Column& column, Focus focus,
                          const GetColumn& get) {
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
      if (std::exchange(owner, &run) != &run) cells.emplace(run, column, get(run));
      builder.add(*cells, run.days(), from, to);
    } else if (column.missing) {
      builder.add_constant(*column.missing, run.days().slice(from, to));
    }
  }
  Series series = builder.finish(column.cell_type());
  const DayRange range = range_covered_by(series.days, {begin > 0, end < total});
  return {std::move(series), range};
}

}  // namespace mimsy::fastarray
