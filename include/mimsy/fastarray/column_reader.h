// Reads symbols' columns as series, without forming rows.
#pragma once

#include "mimsy/fastarray/runs.h"
#include "mimsy/series/value.h"

namespace mimsy::fastarray {

// Gives the column that is being read, in one of the symbol's runs.
using GetColumn = std::function<RunColumn(const Run&)>;

// A series has finite doubles. With kCells its values are instead the stored bits, whatever they
// mean, and may only be moved about.
enum class ReadAs { kNumbers, kCells };

// `runs` are all those of the symbol. The first form calls nothing of PostgreSQL's but through
// `get`.
PartialSeries read_series(std::span<const Run> runs, const Column& column, Focus focus,
                          const GetColumn& get, ReadAs form = ReadAs::kNumbers);
inline PartialSeries read_series(Store& store, std::span<const Run> runs, const Column& column,
                                 Focus focus, ReadAs form = ReadAs::kNumbers) {
  const auto get = [&](const Run& run) { return read_column(store, run, column); };
  return read_series(runs, column, focus, get, form);
}

// The days in `range` on which the symbol has a row.
Days days_in(std::span<const Run> runs, DayRange range = {});

}  // namespace mimsy::fastarray
