// Reads symbols' columns as series, without forming rows.
#pragma once

#include "mimsy/fastarray/run_columns.h"
#include "mimsy/series/value.h"

namespace mimsy::fastarray {

// Gives the column that is being read, for some rows of one of the symbol's runs.
using GetColumn = std::function<RunColumn(const Segment&)>;

// A series has finite doubles. With kCells its values are instead the stored bits, whatever they
// mean, and may only be moved about.
enum class ReadAs { kNumbers, kCells };

// The first form calls nothing of PostgreSQL's but through `get`.
PartialSeries read_series(const SymbolRuns& symbol, const Column& column, Focus focus,
                          const GetColumn& get, ReadAs form = ReadAs::kNumbers);
inline PartialSeries read_series(Store& store, const SymbolRuns& symbol, const Column& column,
                                 Focus focus, ReadAs form = ReadAs::kNumbers) {
  const auto get = [&](const Segment& rows) { return read_column(store, rows, column); };
  return read_series(symbol, column, focus, get, form);
}

// Calls prefetch_column() for what read_series() would read.
void prefetch_series(const SymbolRuns& symbol, size_t column, Focus focus, Store* store = nullptr);

}  // namespace mimsy::fastarray
