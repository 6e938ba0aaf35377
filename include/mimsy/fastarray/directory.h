// Finds symbols' runs. For a scan of many, it looks ahead, and keeps what it has found for the
// connection's later statements, for as long as the table has the same version.
#pragma once

#include "mimsy/fastarray/runs.h"

namespace mimsy::fastarray {

// Any thread may read them.
using Runs = std::shared_ptr<const SymbolRuns>;

// Starts bringing into the CPU's cache what a read of these symbols will first look at.
void prefetch_runs(std::span<const Runs> symbols);

// A table's symbols, and the headers of its runs.
struct Directory;

// A whole-market scan spends its time waiting for memory, or for disk. Knowing which symbols come
// next lets those waits overlap. This holds no buffer, so it may outlive any one Store.
class RunFinder {
 public:
  // In byte order. Looking ahead starts only once these have been listed.
  const std::vector<std::string>& symbols(Store& store, Snapshot snapshot);
  // The symbols that equal `name` but for case.
  std::vector<std::string> spellings(Store& store, std::string_view name, Snapshot snapshot);

  // The result must not outlast this finder. The finder itself holds it until the next call.
  Runs find(Store& store, std::string_view symbol, Snapshot snapshot);
  // The same, or null if that would need the store.
  Runs find_at_hand(std::string_view symbol);

  // In a scan, the runs of the symbol after the one that was found last, if they are at hand.
  const SymbolRuns* next() const;
  // Tells a store that it is used for this scan.
  void prepare(Store& store) const;

 private:
  void adopt_kept_directory(Store& store, Snapshot snapshot);
  std::optional<size_t> index_of(std::string_view symbol) const;
  // Null unless the runs of the symbol with that index are at hand.
  Runs known(size_t index) const;
  void fill_window(Store& store, size_t first, size_t count, Snapshot snapshot);

  std::shared_ptr<Directory> directory_;
  bool has_sought_directory_ = false;
  bool is_listed_ = false;
  // The whole index, since reading it through costs a fifth of searching it for each symbol.
  std::optional<std::vector<IndexEntry>> entries_;
  // The runs of the symbols from first_ on, which the directory may have no room for.
  std::vector<Runs> window_;
  size_t first_ = 0;
  size_t next_ = 0;  // just after the symbol that was found last
  Runs unlisted_;
};

}  // namespace mimsy::fastarray
