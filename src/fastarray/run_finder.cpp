// Finds symbols' runs, looking ahead when it can.
#include "mimsy/fastarray/run_finder.h"

#include <algorithm>

namespace mimsy::fastarray {
namespace {

constexpr size_t kLookAhead = 32;

}  // namespace

const std::vector<Symbol>& RunFinder::symbols(Store& store, Snapshot snapshot) {
  if (!symbols_) symbols_ = list_symbols(store, snapshot);
  window_.clear();
  first_ = next_ = 0;
  return *symbols_;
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

void RunFinder::prefetch_next(Store& store, size_t column) const {
  if (next_ - first_ >= window_.size() || window_[next_ - first_].empty()) return;
  // Every query reads the last run, unless it asks only about the distant past.
  prefetch_column(store, window_[next_ - first_].back(), column);
}

}  // namespace mimsy::fastarray
