// Finds symbols' runs, looking ahead when it can.
#include "mimsy/fastarray/run_finder.h"

#include <algorithm>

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
  store.begin_sweep(std::min<size_t>(kUsualPagesForStock * symbols_->size(), pages_));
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

}  // namespace mimsy::fastarray
