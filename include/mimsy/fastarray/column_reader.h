// Reads one column of one symbol as a series, without forming rows.
#pragma once

#include "mimsy/fastarray/runs.h"
#include "mimsy/series/value.h"

namespace mimsy::fastarray {

// The dates that a reader cares for, and how many rows it expects to need on either side.
struct Focus {
  DayRange range;
  size_t margin = 0;
};

struct ColumnExcerpt {
  Series series;
  Cuts cuts;
};

// `runs` are all those of the symbol, and `index` is the column's place in the layout.
ColumnExcerpt read_series(Store& store, std::span<const Run> runs, size_t index,
                          const Column& column, Focus focus);

}  // namespace mimsy::fastarray
