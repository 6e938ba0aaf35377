// Reads symbols' columns as series, without forming rows.
#pragma once

#include "mimsy/fastarray/runs.h"
#include "mimsy/series/value.h"

namespace mimsy::fastarray {

// Gives the column that is being read, in one of the symbol's runs.
using GetColumn = std::function<RunColumn(const Run&)>;

// `runs` are all those of the symbol. The first form calls nothing of PostgreSQL's.
PartialSeries read_series(std::span<const Run> runs, const Column& column, Focus focus,
                          const GetColumn& get);
inline PartialSeries read_series(Store& store, std::span<const Run> runs, const Column& column,
                                 Focus focus) {
  return read_series(runs, column, focus, [&](const Run& run) {
    return RunColumn(run, column, copy_column(store, run, column.index));
  });
}

}  // namespace mimsy::fastarray
