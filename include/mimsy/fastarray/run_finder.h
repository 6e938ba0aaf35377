// Finds symbols' runs under one snapshot, and looks ahead when it is asked for them in order.
#pragma once

#include "mimsy/fastarray/runs.h"

namespace mimsy::fastarray {

// A whole-market scan spends its time waiting for memory, or for disk. Knowing which symbols come
// next lets those waits overlap. This holds no buffer, so it may outlive any one Store.
class RunFinder {
 public:
  // In byte order. Looking ahead starts only once these have been listed.
  std::vector<std::string> symbols(Store& store, Snapshot snapshot);

  // Valid until the next call.
  std::span<const Run> find(Store& store, std::string_view symbol, Snapshot snapshot);

  // Prefetches a column of the symbol after the one that was found last.
  void prefetch_next(Store& store, size_t column, DayRange range) const;

 private:
  std::optional<std::vector<Symbol>> symbols_;
  // The runs of the symbols from first_ on.
  std::vector<std::vector<Run>> window_;
  size_t first_ = 0;
  size_t next_ = 0;  // the symbol expected next
  std::vector<Run> out_of_order_;
};

}  // namespace mimsy::fastarray
