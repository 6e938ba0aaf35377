// Reads symbols' columns as series, without forming rows, and looks ahead in a scan of many.
#pragma once

#include "mimsy/fastarray/runs.h"
#include "mimsy/series/value.h"

namespace mimsy::fastarray {

// How many symbols' pages are worth waiting for at once.
inline constexpr size_t kLookAhead = 32;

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
  // Null unless it has been listed.
  const Symbol* listed(std::string_view name) const;
  void read_index(Store& store, Snapshot snapshot);
  void fill_window(Store& store, size_t first, size_t count, Snapshot snapshot);

  std::optional<std::vector<Symbol>> symbols_;
  BlockNumber pages_ = 0;
  // The whole index, since reading it through costs a fifth of searching it for each symbol.
  std::optional<std::vector<IndexEntry>> entries_;
  std::vector<std::span<const IndexEntry>> entries_by_symbol_;
  // The runs of the symbols from first_ on.
  std::vector<std::vector<Run>> window_;
  size_t first_ = 0;
  size_t next_ = 0;  // just after the symbol that was found last
  std::vector<Run> unlisted_;
};

// Gives the bytes of the column that is being read, in one of the symbol's runs.
using GetColumn = std::function<ColumnBytes(const Run&)>;

// `runs` are all those of the symbol. The first form calls nothing of PostgreSQL's.
PartialSeries read_series(std::span<const Run> runs, const Column& column, Focus focus,
                          const GetColumn& get);
inline PartialSeries read_series(Store& store, std::span<const Run> runs, const Column& column,
                                 Focus focus) {
  return read_series(runs, column, focus,
                     [&](const Run& run) { return copy_column(store, run, column.index); });
}

}  // namespace mimsy::fastarray
