// Runs in a store: finding, reading, adding and removing them.
//
// Under any one snapshot a symbol's runs cover separate stretches of days, so reading is
// concatenation. A run is visible when its first piece is; the others are known by their stamp.
#pragma once

#include "mimsy/fastarray/layout.h"
#include "mimsy/fastarray/symbols.h"
#include "mimsy/packing/run.h"

namespace mimsy::fastarray {

struct Run {
  struct Entry {
    size_t piece;
    ItemPointerData place;
  };

  const Days& days() const { return header.days; }
  size_t size() const { return header.days.size(); }
  ItemPointerData place() const { return entries.front().place; }

  SymbolId symbol = 0;
  Day last_day = 0;
  uint64_t stamp = 0;
  // The first piece, then every index entry that may be a later one.
  std::vector<Entry> entries;
  packing::RunHeader header;
};

// In order, the runs from the first that ends on or after range.first to the first that ends on
// or after range.last.
std::vector<Run> find_runs(Store& store, SymbolId symbol, DayRange range, Snapshot snapshot);
std::vector<Run> find_runs(Store& store, std::string_view symbol, DayRange range,
                           Snapshot snapshot);

// All the runs of each symbol. Finding many at once lets the waits for their pages overlap.
std::vector<std::vector<Run>> find_runs(Store& store, std::span<const Symbol> symbols,
                                        Snapshot snapshot);

// The last run that ends before `day`.
std::optional<Run> run_before(Store& store, SymbolId symbol, Day day, Snapshot snapshot);

// The run whose first piece is at `place`.
std::optional<Run> run_at(Store& store, ItemPointerData place, Snapshot snapshot);

// The view is valid until the next call. The run must have the column.
packing::PackedColumn read_column(Store& store, const Run& run, size_t column, CellType type);

void prefetch_column(Store& store, const Run& run, size_t column);

// Rows [begin, end) of the run.
Rows read_rows(Store& store, const Layout& layout, const Run& run, size_t begin, size_t end);

// These need the writer lock.
void add_run(Store& store, SymbolId symbol, Day last_day, const packing::PackedRun& run,
             CommandId command);
void remove_run(Store& store, const Run& run, CommandId command);

}  // namespace mimsy::fastarray
