// Finds symbols' runs. For a scan of many, it looks ahead, and keeps what it has found for the
// connection's later statements, for as long as their snapshots see the same (see mark_of()).
#pragma once

#include "mimsy/fastarray/runs.h"

namespace mimsy::fastarray {

// All of a symbol's runs, as find_runs() gives them. Any thread may read them.
using Runs = std::shared_ptr<const std::vector<Run>>;

// A table's symbols, and the headers of its runs.
struct Directory;

// A whole-market scan spends its time waiting for memory, or for disk. Knowing which symbols come
// next lets those waits overlap. This holds no buffer, so it may outlive any one Store.
class RunFinder {
 public:
  // In byte order. Looking ahead starts only once these have been listed.
  std::vector<std::string> symbols(Store& store, Snapshot snapshot);

  // Valid until the next call.
  const Runs& find(Store& store, std::string_view symbol, Snapshot snapshot);

  // Prefetches a column of the symbol after the one that was found last.
  void prefetch_next(Store& store, size_t column, DayRange range) const;

 private:
  std::optional<size_t> index_of(std::string_view symbol) const;
  // Null unless the runs of the symbol with that index are at hand.
  const Runs* known(size_t index) const;
  void read_index(Store& store, Snapshot snapshot);
  void fill_window(Store& store, size_t first, size_t count, Snapshot snapshot);

  std::shared_ptr<Directory> directory_;
  // The whole index, since reading it through costs a fifth of searching it for each symbol.
  std::optional<std::vector<IndexEntry>> entries_;
  std::vector<std::span<const IndexEntry>> entries_by_symbol_;
  // The runs of the symbols from first_ on, which the directory may have no room for.
  std::vector<Runs> window_;
  size_t first_ = 0;
  size_t next_ = 0;  // just after the symbol that was found last
  Runs unlisted_;
};

}  // namespace mimsy::fastarray
