// Finds symbols' runs, looking ahead when it can.
#include "mimsy/fastarray/run_finder.h"

#include <algorithm>

namespace mimsy::fastarray {
namespace {

constexpr size_t kLookAhead = 32;

}  // namespace

std::vector<std::string> RunFinder::symbols(Store& store, Snapshot snapshot) {
  if (!symbols_) symbols_ = list_symbols(store, snapshot);
  window_.clear();
  first_ = next_ = 0;
  std::vector<std::string> names(symbols_->size());
  std::ranges::transform(*symbols_, names.begin(), &Symbol::name);
  return names;
}

std::span<const Run> RunFinder::find(Store& store, std::string_view symbol, Snapshot snapshot) {
  const auto is_at = [&](size_t index) {
    return symbols_ && index < symbols_->size() && (*symbols_)[index].name == symbol;
  };
  if (is_at(next_)) {
    if (next_ == first_ + window_.size()) {
      const std::span upcoming = std::span(*symbols_).subspan(next_);
      window_ = find_runs(store, upcoming.first(std::min(kLookAhead, upcoming.size())), snapshot);
      first_ = next_;
    }
    return window_[next_++ - first_];
  }
  // A query reads a stock's properties one after another.
  if (next_ > 0 && is_at(next_ - 1)) return window_[next_ - 1 - first_];
  if (out_of_order_.empty() || out_of_order_.front().header.symbol != symbol) {
    out_of_order_ = find_runs(store, symbol, {}, snapshot);
  }
  return out_of_order_;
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
